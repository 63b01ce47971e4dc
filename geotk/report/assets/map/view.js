const RADIAN = Math.PI / 180;
const MOST_PIXELS_PER_DEGREE = 20_000;
const LEAST_FITTED_DEGREES = 2;

// Miller's projection, in degrees of longitude, with y running down.
export function project(lat, lon) {
  return [lon, (-1.25 * Math.log(Math.tan(Math.PI / 4 + 0.4 * lat * RADIAN))) / RADIAN];
}

export function wrapped(degrees) {
  return degrees - 360 * Math.round(degrees / 360);
}

// The smallest box around the points, which may cross the date line.
function boxAround(points) {
  const xs = Float64Array.from(points, ([x]) => x).sort();
  const ys = Float64Array.from(points, ([, y]) => y).sort();
  let [west, gap] = [xs[0], xs[0] + 360 - xs.at(-1)];
  for (let next = 1; next < xs.length; next++) {
    if (xs[next] - xs[next - 1] > gap) [west, gap] = [xs[next], xs[next] - xs[next - 1]];
  }
  return { west, across: 360 - gap, top: ys[0], down: ys.at(-1) - ys[0] };
}

// Which part of the world is on the screen. The world repeats to the east and west.
export class View {
  x = 10;
  y = -20;
  scale = 0; // Pixels to a degree.

  resize(width, height) {
    Object.assign(this, { width, height });
    this.zoom(1);
  }

  left(x) {
    return this.width / 2 + wrapped(x - this.x) * this.scale;
  }

  top(y) {
    return this.height / 2 + (y - this.y) * this.scale;
  }

  toWorld([left, top]) {
    return [
      wrapped(this.x + (left - this.width / 2) / this.scale),
      this.y + (top - this.height / 2) / this.scale,
    ];
  }

  get transform() {
    const { width, height, scale, x, y } = this;
    return `translate(${width / 2} ${height / 2}) scale(${scale}) translate(${-x} ${-y})`;
  }

  pan(right, down) {
    this.x = wrapped(this.x + right / this.scale);
    this.y = Math.min(Math.max(this.y + down / this.scale, -120), 120);
  }

  // The given point of the screen stays where it is.
  zoom(factor, [left, top] = [this.width / 2, this.height / 2]) {
    const [right, down] = [left - this.width / 2, top - this.height / 2];
    if (this.scale) this.pan(right, down);
    this.scale = Math.min(Math.max(this.scale * factor, this.width / 360), MOST_PIXELS_PER_DEGREE);
    this.pan(-right, -down);
  }

  fit(points, leastDegrees = LEAST_FITTED_DEGREES) {
    const box = points.length ? boxAround(points) : { across: 360, top: -20, down: 0 };
    const spans = [box.across, box.down].map((span) => Math.max(1.25 * span, leastDegrees));
    this.scale = Math.min(this.width / spans[0], this.height / spans[1]);
    this.x = spans[0] >= 360 ? 10 : wrapped(box.west + box.across / 2);
    this.y = box.top + box.down / 2;
    this.zoom(1);
  }
}
