// The page's own words, in its language. They come from annotator/app/words.

let table = {};

export function useWords(newTable) {
  table = newTable;
}

/**
 * @param {string} key a section and a name: "record.stop"
 * @param {object} values for the {placeholders}
 */
export function words(key, values = {}) {
  const [section, name] = key.split(".");
  return table[section][name].replace(/\{(\w+)\}/g, (_, placeholder) => values[placeholder]);
}
