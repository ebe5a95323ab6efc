// The style and the script of the page. It is whole without the script, which only filters.
#ifndef SCC_REPORT_PAGEASSETS_H
#define SCC_REPORT_PAGEASSETS_H

#include "llvm/ADT/StringRef.h"

namespace scc::report {

constexpr llvm::StringLiteral PageStyle = R"css(
:root { color-scheme: light dark; --line: #8884; --shade: #8881; --alarm: #c62828; }
body { margin: 0; font: 15px/1.45 system-ui, sans-serif; display: grid;
       grid-template-columns: 19rem minmax(0, 1fr); }
nav { position: sticky; top: 0; height: 100vh; overflow: auto; box-sizing: border-box;
      padding: 1rem; background: var(--shade); border-right: 1px solid var(--line); }
main { padding: 1rem 1.5rem; }
@media (max-width: 50rem) { body { display: block; } nav { position: static; height: auto; } }
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 1.4rem 0 0; font-size: 1.15rem; }
h3, nav h2 { margin: 0.9rem 0 0.3rem; font-size: 0.9rem; overflow-wrap: anywhere; }
p { margin: 0.3rem 0; }
.quiet { opacity: 0.7; }
input[type=search] { width: 100%; padding: 0.4rem; margin-bottom: 0.4rem; font: inherit; }
nav button { display: flex; justify-content: space-between; gap: 0.5rem; width: 100%;
             padding: 0.15rem 0.4rem; border: 0; border-radius: 4px; background: none;
             font: inherit; text-align: left; overflow-wrap: anywhere; cursor: pointer; }
nav button:hover, nav button[aria-pressed=true] { background: var(--line); }
nav button span { flex: none; }
details { margin: 0.25rem 0; border: 1px solid var(--line); border-radius: 6px; }
summary { padding: 0.35rem 0.7rem; cursor: pointer; overflow-wrap: anywhere; }
summary .quiet { float: right; margin-left: 1rem; }
details > div { padding: 0 0.7rem 0.5rem; }
.new { padding: 0 0.4rem; border-radius: 4px; background: var(--alarm); color: white; }
pre { margin: 0.4rem 0; padding: 0.5rem; overflow: auto; font-size: 12.5px; tab-size: 4;
      background: var(--shade); }
mark { background: #c6282840; color: inherit; }
)css";

constexpr llvm::StringLiteral PageScript = R"js(
const search = document.getElementById("search"), onlyNew = document.getElementById("only-new");
const chosen = {kind: null, file: null};
const findings = [...document.querySelectorAll("details")].map(node => ({
  node, kind: node.parentNode.parentNode.dataset.kind, file: node.parentNode.dataset.file,
  isNew: node.querySelector(".new") !== null, text: node.textContent.toLowerCase()}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/), shown = new Set();
  for (const f of findings) {
    f.node.hidden = (onlyNew?.checked && !f.isNew) || !words.every(w => f.text.includes(w)) ||
                    Object.entries(chosen).some(([by, name]) => name !== null && f[by] !== name);
    if (!f.node.hidden)
      shown.add(f.node.parentNode).add(f.node.parentNode.parentNode);
  }
  for (const group of document.querySelectorAll("main section"))
    group.hidden = !shown.has(group);
  for (const button of document.querySelectorAll("nav button"))
    button.ariaPressed = chosen[button.name] === button.value;
}

document.querySelector("nav").addEventListener("input", filter);
document.querySelector("nav").addEventListener("click", event => {
  const button = event.target.closest("button");
  if (button) {
    chosen[button.name] = chosen[button.name] === button.value ? null : button.value;
    filter();
  }
});
)js";

} // namespace scc::report

#endif
