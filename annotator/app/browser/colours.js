// The colours of what is drawn over cameras and top views, which are dark in either theme.

export const GROUND = "#141a21";
export const GRID = "#232c37";
export const AXIS = "#384555";
export const LABEL = "#93a1b1";
export const PAST = "#8fa3b8";
export const CAR = "#ffffff";
export const HIGHLIGHT = "#ffc83d";

export const CATEGORY = {
  expert_like: "#35d0a0",
  wrong_speed: "#58b4ff",
  neglect_instruction: "#ffc83d",
  off_road: "#c792ff",
  crash: "#ff6262",
};
export const DRIVEN = CATEGORY.expert_like;
