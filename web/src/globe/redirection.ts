// Sends the selected platform to a named place, or to a point that is picked on the globe.
import { whenChanged } from "../changes";
import { html, setChildren } from "../dom";
import type { Watch } from "../live/view";
import { button, choice } from "../widgets/parts";
import type { Globe } from "./globe";

export function redirection(globe: Globe, watch: Watch) {
  const element = html("div", { class: "redirection", role: "group", "aria-label": "Redirect" });
  const pick = button("Pick a point", () => setPicking(!globe.picker));
  let command: string | undefined;

  function send(fields: Record<string, string>) {
    if (command) watch.command(command, fields);
    setPicking(false);
  }

  function setPicking(picking: boolean) {
    const angle = (degrees: number) => `${degrees.toFixed(6)} deg`;
    globe.picker = picking
      ? (place) => send({ latitude: angle(place.latitude), longitude: angle(place.longitude) })
      : undefined;
    globe.element.classList.toggle("picking", picking);
    pick.ariaPressed = String(picking);
    pick.textContent = picking ? "Click on the globe" : "Pick a point";
  }

  const build = whenChanged(() => {
    const names = [...globe.world.places.keys()];
    const places = choice(["to a place…", ...names], (index) => {
      send({ place: names[index - 1] ?? "" });
      places.selectedIndex = 0;
    });
    places.ariaLabel = "Redirect to a place";
    element.hidden = !command;
    setPicking(false);
    const title = html("strong", {}, `Redirect ${globe.settings.selected?.label}`);
    setChildren(element, title, names.length > 0 && places, pick);
  });

  function update() {
    const name = globe.settings.selected?.name;
    command = name && watch.commandsOf(name).find((one) => one.endsWith(".redirect"));
    build(command, globe.world.places.size);
  }

  return { element, update };
}
