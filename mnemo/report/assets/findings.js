// The tab of findings.

const SEVERITIES = ["reject", "warn", "info"];
const findings = [...data.findings].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));

// Fills each menu with the values that the findings have.
function offerChoices(section) {
  for (const select of section.querySelectorAll("select")) {
    const counts = new Map();
    for (const { [select.name]: value } of findings) counts.set(value, (counts.get(value) || 0) + 1);
    for (const [value, count] of counts) select.append(new Option(`${value} (${count})`, value));
  }
}

function findingCard({ severity, rule, path, line, message, hint, related, source: [before, marked, after] }) {
  return make("div", "card finding",
    make("span", `badge ${severity}`, `${severity} ${rule}`), " ",
    fileLink(path, `${path}:${line}`),
    prose("", message),
    (before + marked + after).trim() && make("pre", "", before, make("mark", "", marked), after),
    ...[...related, hint].map((text) => text && prose("soft", text)));
}

function showFindings(section) {
  const selects = [...section.querySelectorAll("select")];
  section.querySelector(".filters").after(...data.notices.map((notice) => prose("soft", `Notice: ${notice}`)));
  const keep = (finding, finds) =>
    selects.every((select) => !select.value || finding[select.name] === select.value) &&
    finds(`${finding.path}:${finding.line}`, finding.severity, finding.rule, finding.message,
      finding.hint, finding.source.join(""), ...finding.related);
  filtered(section, findings, keep, findingCard, "No findings.");
}
