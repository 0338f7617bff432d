"""How long linking takes on Reuters-21578 and on a tenth of it, beside the rest of a `train` job."""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from experiments.trials import reuters_stories
from profinder.store.files import write_json_lines


def main() -> None:
    stories = [text for text, _ in reuters_stories()]
    for texts in stories[: len(stories) // 10], stories:
        with tempfile.TemporaryDirectory() as folder:
            write_json_lines(source := Path(folder, "stories.jsonl"), ({"text": text} for text in texts))
            job = "train", f"data.path={source}", f"hydra.run.dir={folder}/run"
            subprocess.run([sys.executable, "-m", "profinder", *job], check=True, capture_output=True)
            metrics = json.loads(Path(folder, "run", "metrics.json").read_bytes())
        sizes = {name: metrics["sizes"][name] for name in ("documents", "incidents")}
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
        print(json.dumps(sizes | {"seconds": metrics["seconds"], "peak_mb": peak}), flush=True)


if __name__ == "__main__":
    main()
