// Reads the globe as a user does: by the pointer, and by the colours of its pixels.
import assert from "node:assert/strict";

const stageOf = (page) => page.locator(".globe .stage");

/** Until the page asks for no more frames or, as time passes, has drawn two. It may skip some. */
function settle(page) {
  return stageOf(page).evaluate(async (stage) => {
    const request = requestAnimationFrame;
    let [asked, drawn] = [true, 0];
    const observer = new MutationObserver(() => drawn++);
    observer.observe(stage, { attributeFilter: ["width"] });
    window.requestAnimationFrame = (callback) => {
      asked = true;
      return request(callback);
    };
    while (asked && drawn < 2) {
      asked = false;
      await new Promise((done) => request(() => setTimeout(done)));
    }
    window.requestAnimationFrame = request;
    observer.disconnect();
  });
}

/** "30.000° N 171.000° W" as [latitude, longitude]. */
export function placeIn(text) {
  const [, latitude, south, longitude, west] =
    text.match(/([\d.]+)°(?: N|( S))? ([\d.]+)°(?: E|( W))?/) ??
    assert.fail(`no place in '${text}'`);
  return [south ? -latitude : +latitude, west ? -longitude : +longitude];
}

/** For each pixel, counted from the middle: the place and the tooltip that the pointer shows there,
 * and which of the style sheet's `colours` is nearest to what WebGL drew. */
export async function probe(page, offsets, colours = []) {
  await settle(page);
  return stageOf(page).evaluate(
    (stage, [offsets, colours]) => {
      const { left, top, width, height } = stage.getBoundingClientRect();
      const copy = new OffscreenCanvas(width, height).getContext("2d", {
        willReadFrequently: true,
      });
      if (colours.length) copy.drawImage(stage.previousElementSibling, 0, 0);
      const parts = colours.map((name) => {
        copy.fillStyle = getComputedStyle(stage).getPropertyValue(`--${name}`);
        return [1, 3, 5].map((i) => Number.parseInt(copy.fillStyle.slice(i, i + 2), 16));
      });
      const found = offsets.map(([right, down]) => {
        const [x, y] = [width / 2 + right, height / 2 + down];
        stage.dispatchEvent(
          new PointerEvent("pointermove", { clientX: left + x, clientY: top + y }),
        );
        const { data } = copy.getImageData(x, y, 1, 1);
        const away = parts.map((rgb) => Math.hypot(...rgb.map((part, k) => part - data[k])));
        return {
          place: stage.parentElement.querySelector(".readout").value,
          lines: [...document.querySelectorAll(".tooltip > *")].map((line) => line.textContent),
          colour: colours[away.indexOf(Math.min(...away))],
        };
      });
      stage.dispatchEvent(new PointerEvent("pointerleave"));
      return found;
    },
    [offsets, colours],
  );
}

/** Finds a thing, which brings it to the middle, and returns what the pointer tells of it there. */
export async function find(page, name) {
  await settle(page);
  const field = page.getByLabel("Find on the globe");
  await field.evaluate((input, text) => {
    input.value = text;
    input.dispatchEvent(new Event("change"));
  }, name);
  const [{ lines, place }] = await probe(page, [[0, 0]]);
  const facts = Object.fromEntries(lines.slice(1).map((line) => line.split(/: (.*)/s)));
  return { title: lines[0], under: place, ...facts };
}

/** How many of the pixels that WebGL drew have a colour of the style sheet. */
export async function countPixels(page, colour) {
  await settle(page);
  return page.locator(".globe .earth").evaluate((canvas, name) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    copy.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${name}`);
    const wanted = [1, 3, 5].map((i) => Number.parseInt(copy.fillStyle.slice(i, i + 2), 16));
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
      count += wanted.every((part, k) => Math.abs(data[i + k] - part) < 24);
    return count;
  }, colour);
}

export async function clickAt(page, [right, down]) {
  await settle(page);
  const { width, height } = await stageOf(page).boundingBox();
  await stageOf(page).click({ position: { x: width / 2 + right, y: height / 2 + down } });
}

export async function press(page, ...keys) {
  await stageOf(page).evaluate((stage, all) => {
    for (const key of all) stage.dispatchEvent(new KeyboardEvent("keydown", { key }));
  }, keys);
}
