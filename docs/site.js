// The search reads a leading dash as "without", so it would never find an option such as --trim.
document.querySelector(".md-search__input").addEventListener("input", ({ target, isComposing }) => {
  const words = target.value.replace(/(^|\s)-+/g, "$1");
  if (!isComposing && words !== target.value) target.value = words;
});
