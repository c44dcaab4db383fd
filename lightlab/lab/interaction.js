// The browser's side of ll.interact. interaction_feed.py describes the messages.

const REST_MS = 350;
const INKS = ["#3e7bfa", "#f0883e", "#30a46c", "#e5484d", "#a371f7", "#12a5b8"];
const CHANNEL_INKS = ["#e5484d", "#30a46c", "#3e7bfa"];
const LUMINANCE = [0.2126, 0.7152, 0.0722];
const PLOT = { width: 330, height: 170, left: 34, right: 318, top: 8, bottom: 136 };

function add(parent, tag, className = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  made.className = className;
  made.textContent = text;
  return made;
}

function addShape(parent, tag, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// Returns a function that tells what a plain drag moves.
function toolbar(parent) {
  const bar = add(parent, "div", "lightlab-bar");
  add(bar, "span", "", "Drag the");
  let chosen;
  const choose = (name) => {
    chosen = name;
    for (const button of buttons) button.ariaPressed = button.textContent === name;
  };
  const buttons = ["camera", "light"].map((name) => {
    const button = add(bar, "button", "", name);
    button.onclick = () => choose(name);
    return button;
  });
  choose("camera");
  add(bar, "span", "lightlab-faint", "Shift: the other · Alt: pan · click, then scroll: zoom");
  return () => chosen;
}

function followGestures(canvas, chosenTool, send) {
  let drag = null;
  canvas.tabIndex = 0;
  canvas.onpointerdown = (event) => {
    if (event.button === 2) return;
    const other = chosenTool() === "camera" ? "light" : "camera";
    const pans = event.altKey || event.button === 1;
    const kind = pans ? "pan" : event.shiftKey ? other : chosenTool();
    drag = { kind, x: event.clientX, y: event.clientY };
    canvas.setPointerCapture(event.pointerId);
    canvas.focus({ preventScroll: true });
    event.preventDefault(); // or the notebook selects cells
  };
  canvas.onpointermove = ({ clientX: x, clientY: y }) => {
    if (!drag) return;
    send(drag.kind, (x - drag.x) / canvas.clientHeight, (y - drag.y) / canvas.clientHeight);
    Object.assign(drag, { x, y });
  };
  canvas.onlostpointercapture = () => (drag = null);
  canvas.ondblclick = () => send("reset");
  canvas.onwheel = (event) => {
    if (!canvas.matches(":focus")) return; // scrolling through a notebook must not get stuck here
    event.preventDefault();
    send("zoom", 0, event.deltaY / (event.deltaMode ? 16 : 500));
  };
}

function screen(el, { count, size, still }, send) {
  el.classList.add("lightlab-screen");
  const row = add(el, "div", "lightlab-pictures");
  const chosenTool = toolbar(el);
  const problem = add(el, "pre", "lightlab-error");
  add(el, "style", "", `.${still} { display: none !important }`);
  const figures = Array.from({ length: count }, () => {
    const figure = add(row, "figure");
    figure.style.width = `${size[0]}px`;
    const canvas = Object.assign(add(figure, "canvas"), { width: size[0], height: size[1] });
    followGestures(canvas, chosenTool, send);
    return { pen: canvas.getContext("2d"), caption: add(figure, "figcaption") };
  });
  let resting;
  return async ({ error, captions, final }, files) => {
    clearTimeout(resting);
    problem.textContent = error ?? "";
    if (error) return;
    const pictures = await Promise.all(files.map((file) => createImageBitmap(new Blob([file]))));
    figures.forEach(({ pen, caption }, index) => {
      pen.globalCompositeOperation = "copy";
      pen.drawImage(pictures[index], 0, 0);
      pictures[index].close();
      caption.textContent = caption.title = captions[index];
    });
    send("shown");
    if (!final) resting = setTimeout(() => send("rest"), REST_MS);
  };
}

// One line for each model's luminance; or for a sole coloured model, one for each channel.
function linesOf(names, table) {
  const stride = 1 + 3 * names.length;
  const column = (pick) => Array.from({ length: table.length / stride }, (_, i) => pick(i * stride));
  const angles = column((row) => table[row]);
  const channels = [1, 2, 3].map((channel) => column((row) => table[row + channel]));
  const differ = (red, i) => channels.some((other) => Math.abs(other[i] - red) > 1e-4);
  if (names.length === 1 && channels[0].some(differ)) {
    return { angles, lines: channels.map((values, i) => ({ values, ink: CHANNEL_INKS[i] })) };
  }
  const lines = names.map((name, model) => ({
    name: names.length > 1 && name,
    ink: INKS[model % INKS.length],
    dashes: model < INKS.length ? "none" : "5 3",
    values: column((row) => LUMINANCE.reduce((sum, w, i) => sum + w * table[row + 1 + 3 * model + i], 0)),
  }));
  return { angles, lines };
}

// Round ends, so that the axis holds still while a slider moves a little.
function scaleOf(lines) {
  const finite = lines.flatMap((line) => line.values).filter(Number.isFinite);
  const most = finite.reduce((a, b) => Math.max(a, b), 1);
  const least = finite.reduce((a, b) => Math.min(a, b), 0);
  const decade = 10 ** Math.floor(Math.log10((most - least) / 4));
  const step = decade * [1, 2.5, 5, 10].find((times) => 4.001 * times * decade >= most - least);
  return { step, low: Math.floor(least / step + 1e-3), high: Math.ceil(most / step - 1e-3) };
}

function chart(el) {
  el.classList.add("lightlab-chart");
  const { width, height, left, right, top, bottom } = PLOT;
  const plot = addShape(el, "svg", { viewBox: `0 0 ${width} ${height}`, role: "img" });
  const legend = add(el, "div", "lightlab-legend");
  return ({ names }, [bytes]) => {
    const table = new Float32Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength));
    const { angles, lines } = linesOf(names, table);
    const { step, low, high } = scaleOf(lines);
    const x = (angle) => left + ((angle + 180) / 360) * (right - left);
    const y = (value) => bottom - ((value / step - low) / (high - low)) * (bottom - top);
    plot.replaceChildren();
    legend.replaceChildren();
    for (let tick = low; tick <= high; tick++) {
      const at = y(tick * step);
      addShape(plot, "line", { x1: left, x2: right, y1: at, y2: at });
      addShape(plot, "text", { x: left - 4, y: at + 3, "text-anchor": "end" }, +(tick * step).toPrecision(3));
    }
    for (let angle = -180; angle <= 180; angle += 90) {
      addShape(plot, "line", { x1: x(angle), x2: x(angle), y1: top, y2: bottom });
      addShape(plot, "text", { x: x(angle), y: bottom + 13, "text-anchor": "middle" }, `${angle}°`);
    }
    const title = "brightness, by the light's angle from the normal";
    addShape(plot, "text", { x: x(0), y: height - 6, "text-anchor": "middle" }, title);
    for (const { name, ink, dashes = "none", values } of lines) {
      const steps = values.map((value, i) => {
        const pen = Number.isFinite(values[i - 1]) ? "L" : "M"; // NaN leaves a gap
        return Number.isFinite(value) ? `${pen}${x(angles[i]).toFixed(2)} ${y(value).toFixed(2)}` : "";
      });
      addShape(plot, "path", { d: steps.join(""), stroke: ink, "stroke-dasharray": dashes });
      if (name) add(legend, "span", "", name).style.borderColor = ink;
    }
  };
}

export default {
  render({ model, el }) {
    const setup = model.get("setup");
    const send = (kind, right = 0, down = 0) => model.send({ kind, right, down });
    const show = setup.role === "chart" ? chart(el) : screen(el, setup, send);
    model.on("msg:custom", show);
    send("ready");
    return () => model.off("msg:custom", show);
  },
};
