// The full names of components, such as "ships[2].helm".

/** It puts "mill2" before "mill10". */
export const collator = new Intl.Collator("en", { numeric: true });

/** "ships.helm" for "ships[2].helm". */
export function groupName(name: string): string {
  return name.replace(/\[\d+\]/, "");
}

/** The entity in a component's full name; "" in a model of one unnamed entity. */
export function entityOf(name: string): string {
  return name.slice(0, Math.max(0, name.indexOf(".")));
}

export function inEntity(entity: string, component: string): string {
  return entity ? `${entity}.${component}` : component;
}

export function ownName(name: string): string {
  return name.slice(name.indexOf(".") + 1);
}

/** Whether a text has each word of a search, in either case. */
export function matcher(search: string): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
