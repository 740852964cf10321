// The tab of findings.

function showFindings(section) {
  const order = ["reject", "warn", "info"];
  const findings = [...data.findings].sort((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
  const selects = [...section.querySelectorAll("select")];
  for (const select of selects) {
    const counts = new Map();
    for (const { [select.name]: value } of findings) counts.set(value, (counts.get(value) || 0) + 1);
    for (const [value, count] of counts) select.append(new Option(`${value} (${count})`, value));
  }
  section.querySelector(".filters").after(...data.notices.map((notice) => make("p", "soft", `Notice: ${notice}`)));
  const keep = (finding, query) =>
    selects.every((select) => !select.value || finding[select.name] === select.value) &&
    matches(query, `${finding.path}:${finding.line}`, finding.severity, finding.rule, finding.message,
      finding.hint, finding.source.join(""), ...finding.related);
  const card = ({ severity, rule, path, line, message, hint, related, source: [before, marked, after] }) =>
    make("div", "card finding",
      make("span", `badge ${severity}`, `${severity} ${rule}`),
      fileLink(path, `${path}:${line}`),
      prose("", message),
      (before + marked + after).trim() && make("pre", "", before, make("mark", "", marked), after),
      ...[...related, hint].map((text) => text && prose("soft", text)));
  filtered(section, findings, keep, (kept) => paged(kept, card), "No findings.");
}
