// What a search box finds. Case, accents, backticks and the zeros that pad a number do not count.

function fold(text) {
  // Capitals, since `ß` has `SS` as its own and both Greek sigmas have one.
  return text.normalize("NFKD").replace(/[\u0300-\u036f`]/g, "").normalize("NFC").toUpperCase();
}

// A pattern for a folded text, in which each number is whole and has any padding.
function anyPadding(text) {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return escaped.replace(/0*(\d+)/g, "(?<!\\d)0*$1(?!\\d)");
}

// Gives a test of whether some texts hold every word of the query.
function finder(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const patterns = words.map((word) => new RegExp(anyPadding(word)));
  return (...texts) => {
    if (!words.length) return true;
    const text = fold(texts.join(" "));
    return words.every((word, index) => text.includes(word) || patterns[index].test(text));
  };
}

// Gives a test of whether a name is the whole query.
function exactFinder(query) {
  const pattern = new RegExp(`^${anyPadding(fold(query))}$`);
  return (name) => pattern.test(fold(name));
}
