// Where the tabs scroll, the current one starts in the middle.
for (const tab of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".tabs > [aria-current]"))) {
  const tabs = /** @type {HTMLElement} */ (tab.parentElement);
  tabs.scrollLeft = tab.offsetLeft - (tabs.clientWidth - tab.offsetWidth) / 2;
}
