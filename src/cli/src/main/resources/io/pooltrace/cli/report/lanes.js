// A lane for each worker, with a bar for each task that it ran.

const MOST_BARS = 8000;
const LANE_HEIGHT = 18;
const NAMED_LANE_HEIGHT = 12;
const LANES_HEIGHT = 400;
const TYPE_INKS = ['blue', 'teal', 'violet', 'amber'];

const byName = new Intl.Collator('en', {numeric: true}).compare;
const hasFailed = task => /^(threw|failed)/.test(task.outcome ?? '');

function describeTask(task) {
  const waited = task.wait < 0 ? '' : `waited ${duration(task.wait)}, `;
  const ran = task.run < 0 ? `still running after ${duration(task.to - task.from)}` : `ran ${duration(task.run)}, ${task.outcome}`;
  return `${task.worker}: task ${task.id || 'unknown'}, ${task.type}, started ${clock(task.from, 1)}, ${waited}${ran}`;
}

/** Bars sorted into lanes. Workers that share a name get as many lanes as ran at one time. */
function intoLanes(bars) {
  const named = new Map();
  for (const bar of bars) {
    const lanes = named.get(bar.task.worker) ?? [];
    named.set(bar.task.worker, lanes);
    const free = lanes.find(lane => lane.at(-1).task.lane === bar.task.lane) ?? lanes.find(lane => lane.at(-1).to <= bar.from);
    free ? free.push(bar) : lanes.push([bar]);
  }
  return [...named.keys()].sort(byName).flatMap(name => named.get(name));
}

class Lanes extends Track {
  constructor(panel) {
    super(panel, el('h4', 'Tasks by worker'), {draw: plot => this.draw(plot)});
    this.names = el('div');
    this.key = el('div.caption.key');
    this.readout = el('p.caption.readout.task');
    this.element.append(el('div', this.holder, this.key, this.readout));
    this.holder.append(this.names);
    this.element.classList.add('lanes');
    // The last second of a live run has tasks that no ranking has yet.
    const types = new Set([
      ...panel.pool.types.rows.map(([type]) => type),
      ...panel.pool.stretches.flatMap(tasksOfStretch).map(task => task.type),
    ]);
    this.inks = new Map([...types].slice(0, TYPE_INKS.length).map((type, i) => [type, TYPE_INKS[i]]));
    this.chosen = -1;
  }

  inkOf(task) {
    return hasFailed(task) ? 'red' : this.inks.get(task.type) ?? 'quiet';
  }

  update() {
    const {pool} = this.panel;
    const bars = tasksOf(pool, view);
    this.missing = uncovered([{from: Math.max(view.from, pool.created), to: view.to}], pool.stretches);
    const covered = 1 - lengthOf(this.missing) / viewWidth();
    const drawn = bars.length > 0 && bars.length <= MOST_BARS && covered > 0.1;
    this.lanes = drawn ? intoLanes(bars) : [];
    this.key.hidden = !drawn;
    if (!drawn) {
      this.idle = [this.whyNot(bars, covered), incidentLinks(pool).filter((_, i) => stretchAt(pool, pool.incidents[i].time))];
      this.missing = [];
      fill(this.names);
      this.show(undefined, TIME_AXIS_HEIGHT + 6);
      return;
    }
    this.laneHeight = Math.min(LANE_HEIGHT, Math.max(LANES_HEIGHT / this.lanes.length, Math.min(2, 2000 / this.lanes.length)));
    const every = Math.ceil(NAMED_LANE_HEIGHT / this.laneHeight);
    fill(this.names, this.lanes.map((lane, i) => i % every === 0 && this.nameOf(lane, i)));
    const types = new Set(bars.map(({task}) => task.type));
    fill(this.key,
      [...this.inks].filter(([type]) => types.delete(type)).map(([type, ink]) => legendEntry({label: shortName(type), ink, look: 'block'})),
      types.size > 0 && legendEntry({label: 'other types', ink: 'quiet', look: 'block'}),
      bars.some(({task}) => hasFailed(task)) && legendEntry({label: 'failed (full height)', ink: 'red', look: 'block'}));
    const unseen = highest(pool.stretches.filter(each => overlaps(each, view.from, view.to)), each => each.unseen);
    this.idle = [
      `${counted(bars.length, 'task')}. Point at one to read it.`,
      pool.pools > 1 && ' Workers of one name share a lane while they can.',
      covered < 0.98 && ' The report has no tasks for hatched times.',
      unseen > 0 && ` Not shown: ${counted(unseen, 'worker')} on a task that began much earlier.`,
      pool.lost + data.lost > 0 && ' Events were lost in this run, so a gap may hide tasks.',
    ];
    this.show(undefined, Math.ceil(this.laneHeight * this.lanes.length) + TIME_AXIS_HEIGHT + 4);
  }

  whyNot(bars, covered) {
    if (bars.length > 0) {
      return `Zoom in to see each worker’s tasks${covered < 0.98 ? '. To keep the file small, it has them only around:' : '.'}`;
    } else if (covered > 0.98 || !this.panel.pieces.levels.some(({bin}) => bin.busy > 0 || bin.completed > 0)) {
      return 'No task ran in this time.';
    } else if (lengthOf(uncovered([view], held)) > viewWidth() / 2) {
      const some = held.some(span => overlaps(span, view.from, view.to));
      return `Single tasks of ${some ? 'most of ' : ''}this time have rotated out of the recording.`;
    }
    return 'Single tasks of this time were left out to keep the file small. A report of a short span (--since, --until) or of this pool alone has room for more.';
  }

  nameOf([{task}], row) {
    const name = withAttributes(el('span.lane-name', task.worker), {title: task.worker});
    name.style.top = `${TIME_AXIS_HEIGHT + 2 + row * this.laneHeight}px`;
    name.style.lineHeight = `${Math.max(NAMED_LANE_HEIGHT, this.laneHeight)}px`;
    return name;
  }

  draw(plot) {
    const {ctx, bbox} = plot;
    const height = this.laneHeight * devicePixelRatio;
    const colours = Object.fromEntries([...TYPE_INKS, 'red', 'quiet', 'card'].map(ink => [ink, themeValue(ink)]));
    this.missing.forEach(span => hatch(plot, span));
    ctx.save();
    ctx.font = `${10 * devicePixelRatio}px ${themeValue('sans')}`;
    ctx.textAlign = 'left';
    ctx.textBaseline = 'middle';
    this.lanes.forEach((lane, row) => lane.forEach(bar => {
      const [left, width] = canvasSpan(plot, bar);
      const inset = hasFailed(bar.task) ? 0 : Math.floor(height / 7);
      const top = Math.round(bbox.top + row * height);
      ctx.fillStyle = colours[this.inkOf(bar.task)];
      ctx.fillRect(left, top + inset, width > 2 ? width - devicePixelRatio : width, Math.max(1, Math.floor(height) - 2 * inset));
      if (width > 36 * devicePixelRatio && this.laneHeight > NAMED_LANE_HEIGHT) {
        const name = shortName(bar.task.type);
        const time = bar.task.run < 0 ? 'still running' : duration(bar.task.run);
        const fits = text => ctx.measureText(text).width + 8 * devicePixelRatio < width;
        ctx.fillStyle = colours.card;
        ctx.fillText([`${name} · ${time}`, time].find(fits) ?? '', left + 4 * devicePixelRatio, top + height / 2 + 0.5);
      }
    }));
    ctx.restore();
  }

  chooseAt(y) {
    this.chosen = y == null ? -1 : Math.floor(y / this.laneHeight);
  }

  chooseNext(step) {
    this.chosen = clamp(this.chosen + step, 0, this.lanes.length - 1);
  }

  /** Describes the task of the chosen lane at `time`, and returns that sentence. */
  read(time) {
    const lane = time == null ? null : this.lanes[this.chosen];
    if (!lane) {
      fill(this.readout, ...this.idle);
      return '';
    }
    const distance = bar => Math.max(bar.from - time, time - bar.to, 0);
    const nearest = lane.reduce((best, bar) => distance(bar) < distance(best) ? bar : best);
    const text = distance(nearest) <= viewWidth() / 300 ? describeTask(nearest.task)
      : `${nearest.task.worker}: ${pieceAt(this.missing, time) ? 'not in the report' : 'no task'}`;
    fill(this.readout, el('b', text));
    return text;
  }
}
