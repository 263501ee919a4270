// The pool's decisions and changes, one row of marks for each kind that it has.

const MARK_ROW = 16;

const MARK_KINDS = [
  {label: 'workers started', sign: '▲', ink: 'blue', column: 'spawns'},
  {label: 'idle exits', sign: '▽', ink: 'blue', column: 'idleExits'},
  {label: 'rejections', sign: '✕', ink: 'red', column: 'rejected'},
  {label: 'failures', sign: '●', ink: 'amber', column: 'failed'},
  {label: 'events lost', sign: '?', ink: 'quiet', column: 'lost'},
  {label: 'resizes', sign: '◆', ink: 'violet', resize: true},
  {label: 'shutdowns', sign: '■', ink: 'quiet', resize: false},
];

/** A bin that shows beside finer ones counts only what they do not, and only in its first piece. */
function countedOnce(pieces, column) {
  const own = new Map();
  for (const {from, to, bin} of [...pieces].sort((a, b) => a.step - b.step)) {
    if (!own.has(bin)) {
      const isWhole = from === bin.from && to === bin.to;
      const inside = isWhole ? [] : [...own].filter(([finer]) => finer.from >= bin.from && finer.to <= bin.to);
      own.set(bin, bin[column] - sum(inside, ([, count]) => count));
    }
  }
  const seen = new Set();
  return pieces.filter(({bin}) => own.get(bin) > 0).map(piece => {
    const count = seen.has(piece.bin) ? 0 : own.get(piece.bin);
    seen.add(piece.bin);
    return {...piece, count};
  });
}

/** The marks of one kind, as {from, to, count} with the text of a change. */
function marksOf(kind, pool, pieces, span) {
  if (kind.column) {
    return countedOnce(pieces.filter(({bin}) => bin[kind.column] > 0), kind.column);
  }
  return pool.changes
    .filter(change => change.resize === kind.resize && change.time >= span.from && change.time <= span.to)
    .map(({time, how, site}) => ({
      from: time,
      to: time,
      count: 1,
      text: `${kind.resize ? 'resized' : 'shut down'}${how ? `: ${how}` : ''}${site ? ` by ${shortName(site)}` : ''}`,
    }));
}

class Marks extends Track {
  constructor(panel) {
    const all = {from: 0, to: data.end};
    const overviews = [piecesOf(panel.pool, all, 1), piecesOf(panel.pool, all, Infinity)];
    const kinds = MARK_KINDS.filter(kind => overviews.some(pieces => marksOf(kind, panel.pool, pieces, all).length > 0));
    const entries = kinds.map(legendEntry);
    const hint = el('span.quiet');
    super(panel, [el('h4', 'Events', hint), entries], {
      height: TIME_AXIS_HEIGHT + 6 + MARK_ROW * Math.max(1, kinds.length),
      draw: plot => this.draw(plot),
    });
    Object.assign(this, {kinds, entries, hint});
  }

  update() {
    this.rows = this.kinds.map(kind => marksOf(kind, this.panel.pool, this.panel.pieces.levels, view));
    this.show();
  }

  /** Marks too close to tell apart share a sign, and a tint behind the signs shows how far they reach. */
  draw(plot) {
    const {ctx, bbox} = plot;
    const spacing = 10 * devicePixelRatio;
    ctx.save();
    ctx.font = `${11 * devicePixelRatio}px ${themeValue('sans')}`;
    ctx.textAlign = 'center';
    ctx.textBaseline = 'middle';
    this.kinds.forEach((kind, row) => {
      const y = bbox.top + (row + 0.5) * MARK_ROW * devicePixelRatio;
      let free = -Infinity;
      for (const mark of this.rows[row]) {
        const [left, width] = canvasSpan(plot, mark);
        ctx.fillStyle = `${themeValue(kind.ink)}30`;
        ctx.fillRect(left, y - spacing * 0.6, width, spacing * 1.2);
        if (left + width / 2 >= free) {
          ctx.fillStyle = themeValue(kind.ink);
          ctx.fillText(kind.sign, left + width / 2, y);
          free = left + width / 2 + spacing;
        }
      }
    });
    ctx.restore();
  }

  /** Shows the counts at `time`, or with null those in view, and returns them as a sentence. */
  read(time) {
    const near = viewWidth() / 150;
    const isHere = mark => time == null || (mark.text ? Math.abs(mark.from - time) <= near : mark.from <= time && time < mark.to);
    const rows = this.rows.map(marks => marks.filter(isHere));
    const totals = rows.map(marks => sum(marks, mark => mark.count));
    this.hint.textContent = time == null ? 'in view' : '';
    totals.forEach((total, i) => this.entries[i].lastChild.textContent = count(total));
    this.changes = time == null ? [] : rows.flat().filter(mark => mark.text).map(mark => mark.text);
    return this.kinds.map((kind, i) => totals[i] ? `${kind.label} ${totals[i]}. ` : '').join('');
  }
}
