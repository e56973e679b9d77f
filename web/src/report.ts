const report: unknown = JSON.parse(document.getElementById("data")?.textContent ?? "");
const listing = document.createElement("pre");
listing.textContent = JSON.stringify(report, null, 2);
document.body.append(listing);
