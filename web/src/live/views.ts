// The views, in the order of their tabs.
import { globeView } from "../globe";
import { engineView } from "./engine";
import { factoryView } from "./factory/view";
import { federationView } from "./federation";
import { positionsView } from "./positions";
import type { Session } from "./session";
import { signalsView } from "./signals";
import type { ViewType } from "./view";

export const viewTypes: ViewType<Session>[] = [
  globeView,
  factoryView,
  positionsView,
  signalsView,
  federationView,
  engineView,
];
