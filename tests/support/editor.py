"""An editor, as far as the protocol goes: it runs the real server and talks to it."""

import json
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path
from queue import SimpleQueue

SERVER = [sys.executable, "-m", "shaderlayout", "lsp"]
EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 10**6, "character": 0}}
CAPABILITIES = {
    "general": {"positionEncodings": ["utf-8", "utf-16"]},
    "window": {"workDoneProgress": True},
    "workspace": {"configuration": True, "inlayHint": {"refreshSupport": True}},
}
_PATIENCE = 60  # Seconds. Only a failing test waits this long.


def lines_of(text):
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def position(text, word, skip=0):
    """Where a word first stands in a text, in UTF-16."""
    before = lines_of(text[: text.index(word) + skip])
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def offset(text, place):
    units, start = text.encode("utf-16-le"), 0
    for line in lines_of(text)[: place["line"]]:
        start += len(line) + (2 if text.startswith("\r\n", start + len(line)) else 1)
    end = len(text[:start].encode("utf-16-le")) + 2 * place["character"]
    return len(units[:end].decode("utf-16-le"))


class Editor:
    """Files are named from `root`, or by their URIs. `diagnostics` has the latest of each URI."""

    def __init__(self, root, folders=None, options=None, settings=None, command=SERVER, **popen):
        self.root, self.settings = Path(root), settings
        self.texts, self.versions, self.diagnostics, self.reported = {}, {}, {}, {}
        self.responses, self.methods = {}, []
        self._ids, self._inbox = count(1), SimpleQueue()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, **popen)
        threading.Thread(target=self._read, daemon=True).start()
        uris = [self.uri(each) for each in (["."] if folders is None else folders)]
        self.capabilities = self.request(
            "initialize",
            processId=None,
            rootUri=None,
            capabilities=CAPABILITIES,
            initializationOptions=options,
            workspaceFolders=[{"uri": uri, "name": "folder"} for uri in uris],
        )["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def uri(self, name):
        return name if ":" in str(name) else (self.root / name).as_uri()

    # Messages

    def _read(self):
        with self.process.stdout as stream:
            while (header := stream.readline()).startswith(b"Content-Length: "):
                while stream.readline().strip():
                    pass
                self._inbox.put(json.loads(stream.read(int(header.split()[1]))))
        self._inbox.put(header)

    def send_bytes(self, *bodies):
        framed = (b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
        self.process.stdin.write(b"".join(framed))
        self.process.stdin.flush()

    def send(self, **message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, **params):
        self.send(method=method, params=params)

    def start(self, method, **params):
        self.send(id=(number := next(self._ids)), method=method, params=params or None)
        return number

    def response(self, number):
        self.until(lambda: number in self.responses)
        return self.responses.pop(number)

    def request(self, method, **params):
        response = self.response(self.start(method, **params))
        assert "error" not in response, response
        return response["result"]

    def until(self, condition):
        """Take messages until a condition holds."""
        while not (result := condition()):
            message = self._inbox.get(timeout=_PATIENCE)
            assert isinstance(message, dict), f"the server ended, or printed {message}"
            method, params = message.get("method"), message.get("params")
            if method is None:
                self.responses[message["id"]] = message
            elif method == "textDocument/publishDiagnostics":
                self.diagnostics[params["uri"]] = params["diagnostics"]
                self.reported[params["uri"]] = params.get("version")
            elif "id" in message:
                is_settings = method == "workspace/configuration"
                self.send(id=message["id"], result=[self.settings] if is_settings else None)
            self.methods.append(params["value"]["kind"] if method == "$/progress" else method)
        return result

    # Documents

    def open(self, name, text=None, language="plaintext"):
        uri = self.uri(name)
        self.texts[uri] = (self.root / name).read_bytes().decode() if text is None else text
        self.versions[uri] = self.versions.get(uri, 0) + 1
        item = {"languageId": language, "version": self.versions[uri], "text": self.texts[uri]}
        self.notify("textDocument/didOpen", textDocument={"uri": uri, **item})

    def close(self, name):
        del self.texts[self.uri(name)]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def _change(self, uri, text, change):
        self.texts[uri] = text
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    def set_text(self, name, text):
        self._change(self.uri(name), text, {"text": text})

    def replace(self, name, old, new):
        """An incremental edit of the first place where some text stands."""
        text = self.texts[uri := self.uri(name)]
        place = {"start": position(text, old), "end": position(text, old, len(old))}
        self._change(uri, text.replace(old, new, 1), {"range": place, "text": new})

    def text(self, name):
        return self.texts.get(self.uri(name)) or (self.root / name).read_bytes().decode()

    def covered(self, name, place):
        """The text of a range."""
        text = self.text(name)
        return text[offset(text, place["start"]) : offset(text, place["end"])]

    # Requests

    def at(self, name, word):
        place = position(self.text(name), word)
        return {"textDocument": {"uri": self.uri(name)}, "position": place}

    def hover(self, name, word):
        found = self.request("textDocument/hover", **self.at(name, word))
        return found["contents"]["value"] if found else ""

    def hints(self, name):
        """The parts of each hint's label, by the text before them."""
        document, found = {"uri": self.uri(name)}, {}
        for hint in self.request("textDocument/inlayHint", textDocument=document, range=EVERYWHERE):
            start = {"line": hint["position"]["line"], "character": 0}
            before = self.covered(name, {"start": start, "end": hint["position"]})
            found.setdefault(before.strip(), []).extend(hint["label"].split(", "))
        return found

    def actions(self, name, word):
        place = position(self.text(name), word)
        return self.request(
            "textDocument/codeAction",
            textDocument={"uri": self.uri(name)},
            range={"start": place, "end": place},
            context={"diagnostics": []},
        )

    def apply(self, action):
        for uri, edits in action["edit"]["changes"].items():
            if uri not in self.texts:
                name = next(p for p in self.root.rglob("*") if p.as_uri() == uri)
                self.open(name.relative_to(self.root))
            text = old = self.texts[uri]
            for edit in reversed(edits):
                start, end = (offset(old, edit["range"][side]) for side in ("start", "end"))
                text = text[:start] + edit["newText"] + text[end:]
            self.set_text(uri, text)

    def settle(self):
        """Wait until the diagnostics of the present texts and files have all arrived."""
        self.request("shaderlayout/sync")

    def codes(self, name, most_severity=2):
        """The codes of a file's errors and warnings."""
        found = self.diagnostics.get(self.uri(name), [])
        return sorted(each["code"] for each in found if each["severity"] <= most_severity)
