// The start of report.html: shows the document that the page carries.
import type { Report } from "./data";
import { page } from "./page";
import { setPrinting } from "./widgets/drawing";

const report: Report = JSON.parse(document.getElementById("data")?.textContent ?? "");
document.title = `${report.name} – Orrery report`;
document.body.append(page(report));
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
