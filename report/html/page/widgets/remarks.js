// The remarks of report/digest/remarks.c as a list.
import { regionName } from "../model/routines.js";
import { regionLink } from "./controls.js";
import { html } from "./dom.js";
import { formatList } from "./format.js";
import { fittedName } from "./name.js";

/** @param {Remark} remark */
function remarkItem({ title, text, topic, regions: [first, ...others] }) {
  const names = others.map((region) => fittedName(regionName(region)));
  return html(
    "li",
    { class: topic === "share" ? "harmless" : "warning" },
    html("strong", {}, title),
    html(
      "span",
      {},
      first !== undefined && [regionLink(first, "profile"), " "],
      text,
      names.length > 0 && ` The same holds for ${formatList(names)}.`,
    ),
  );
}

/** @param {Remark[]} remarks */
export const remarkList = (remarks) => html("ul", { class: "findings" }, remarks.map(remarkItem));
