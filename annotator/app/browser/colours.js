// The colours of what is drawn over cameras and top views, which are dark in either theme.

export const GROUND = "#141a21";
export const GRID = "#a9c1e01c";
export const AXIS = "#a9c1e042";
export const LABEL = "#93a1b1";
export const BRIGHT_LABEL = "#c3cedb"; // over a picture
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
/** So that references can be told apart without their colours. */
export const DASH = {
  expert_like: [],
  wrong_speed: [12, 6],
  neglect_instruction: [12, 4, 3, 4],
  off_road: [5, 5],
  crash: [2, 3],
};
export const DRIVEN = CATEGORY.expert_like;
