// The start of the live page, which follows the feed beside it.
import { Session } from "./live/session";
import { shell } from "./live/shell";

const address = new URL("feed", location.href);
address.protocol = address.protocol.replace("http", "ws");
document.body.append(shell(new Session(address.href)));
