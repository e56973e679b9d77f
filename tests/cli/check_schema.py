"""Checks the schema that is named on the command line with an independent validator."""

import json
import sys
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared" / "scenarios"

WRONG = [
    "untill: 1 h",
    "until: 5",
    "components: {a: {to: b}}",
    "components: {a: {type: snk}}",
    "entities: {e: {components: {a: {type: snk}}}}",
    "entities: {e: {count: 2}}",
    "components: {a: {type: sink, colour: red}}",
    "components: {a: {type: delay, to: b}}",
    "components: {a: {type: delay, to: b, time: 5}}",
    "components: {a: {type: source, to: b, every: {exponentail: 1 s}}}",
    "components: {a: {type: delay, to: b, time: {uniform: [1 s]}}}",
    "components: {a: {type: queue, to: b, order: random}}",
    "include: {a: {parameters: {}}}",
    "sweep: {a: 3}",
    "replications: {automatic: 5}",
]

RIGHT = [
    "components: {a: {type: delay, to: {b: 0.5, c: 50%}, time: $t}, b: $thing}",
    "models: [a.c]\ncomponents: {a: {type: mine, anything: 1}}",
    "include: {p: {file: p.yaml, repeat: 4, last: {to: x}}}\nreplications: {auto: 9}",
    "start: 2027-03-01\nuntil: 2027-06-01\nrequire:\nvariants: {a: {b: 1}, c: {}}",
]


class Loader(yaml.SafeLoader):
    """Leaves dates, times of day and words such as `on` as text, as YAML 1.2 and editors do."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)
Loader.add_constructor(
    "tag:yaml.org,2002:int",
    lambda loader, node: node.value if ":" in node.value else loader.construct_yaml_int(node),
)
Loader.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda loader, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)

schema = json.loads(Path(sys.argv[1]).read_text())
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)

files = [ROOT / "src/cli/starter.yaml", *sorted(ROOT.glob("examples/*/*.yaml"))]
if SHARED.is_dir():
    files += [SHARED / f"{name}.yaml" for name in ("bank", "line", "rework", "cannonball", "tasks")]
else:
    print("skipped the shared scenarios, which are absent")

faults = [f"accepted: {text}" for text in WRONG if validator.is_valid(yaml.load(text, Loader))]
for name, text in [(text, text) for text in RIGHT] + [(file, file.read_text()) for file in files]:
    error = jsonschema.exceptions.best_match(validator.iter_errors(yaml.load(text, Loader)))
    if error:
        faults.append(f"refused: {name}: {list(error.absolute_path)}: {error.message}")
sys.exit("\n".join(faults) or None)
