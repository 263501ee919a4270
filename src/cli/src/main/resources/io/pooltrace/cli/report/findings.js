// The verdict and the findings, each linked to the moment at which it began.

const FINDINGS_AT_FIRST = 4;

function momentLink(what, finding) {
  const pool = poolsById.get(finding.pools[0]);
  const time = clamp(finding.moment, 0, data.end);
  return pool && linkTo(`${what}.moment`, `Show ${moment(time)} →`, pool, closeUp(pool, time));
}

function findingTimes(finding) {
  const {since, until, ongoing} = finding;
  const pool = poolsById.get(finding.pools[0]);
  const margin = (until - since) / 10;
  const text = until > since ? `${between(since, until, until - since >= SECOND ? SECOND : MILLISECOND)} (${duration(until - since)})` : moment(since);
  return el('p.when.quiet',
    el('code', finding.id), ' · ',
    pool && until > since ? linkTo('a', text, pool, {from: since - margin, to: until + margin}) : text,
    ongoing && ' · still so at the end');
}

function findingDetails(finding) {
  return el('div.columns',
    el('div',
      list([...finding.evidence, ...finding.caveats]),
      finding.message != null && el('p', 'Message: ', el('code', finding.message)),
      finding.stack.length > 0 && el('details', el('summary.quiet', 'Stack'), el('pre', finding.stack.join('\n')))),
    el('div.advice',
      el('p', el('b', 'What to do. '), prose(finding.advice)),
      finding.culprit && el('p', el('b', 'Look at '), withAttributes(el('code', shortName(finding.culprit)), {title: finding.culprit}))));
}

function findingCard(finding) {
  return el(`article.card.finding.${finding.severity}`,
    el('header', badge(finding.severity), el('h3', finding.summary), momentLink('a.button', finding)),
    findingTimes(finding),
    findingDetails(finding),
    finding.symptoms.map(symptom => el('details.symptom',
      el('summary', el('b', 'It led to: '), symptom.summary, ' ', momentLink('a', symptom)),
      findingTimes(symptom),
      findingDetails(symptom))));
}

function showFindings() {
  const rest = data.findings.slice(FINDINGS_AT_FIRST);
  const more = el('details', el('summary', counted(rest.length + data.moreFindings, 'more finding')));
  more.id = 'more-findings';
  more.addEventListener('toggle', () => more.append(
    ...rest.map(findingCard),
    data.moreFindings > 0 ? el('p.notice', el('code', 'diagnose'), ` lists the other ${count(data.moreFindings)}.`) : ''), {once: true});
  const section = byId('findings');
  const verdict = data.healthy ? el('p.card.healthy', el('span.alarm', '✓'), data.verdict) : el('p.quiet', data.verdict);
  fill(section,
    section.firstElementChild,
    withAttributes(verdict, {id: 'verdict'}),
    data.damaged > 0 && el('p.card.notice', badge('warning'), ' The recording is damaged, and was read as far as possible.'),
    data.findings.slice(0, FINDINGS_AT_FIRST).map(findingCard),
    rest.length > 0 && more,
    data.checked.length > 0 && withAttributes(el('details', el('summary', 'What was checked'), list(data.checked)), {id: 'checked'}));
}
