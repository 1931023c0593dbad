"""hashcat recovers a word from the MD5 that we made of it."""
import hashlib
import os
import subprocess

WORD = "qzxw" if "WEFT_CHECK" in os.environ else "qzxwez"

digest = hashlib.md5(WORD.encode()).hexdigest()
found = subprocess.check_output(["hashcat", "--quiet", "--potfile-disable", "--opencl-device-types=1", "--hash-type=0",
                                 "--attack-mode=3", "--markov-disable", digest, "?l" * len(WORD)], text=True)
assert found.strip() == f"{digest}:{WORD}", f"wrong result: {found}"
