"""Runs a command with a distccd of its own on loopback, and prints the server's log."""

import os
import socket
import subprocess
import sys
import tempfile

with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as folder:
    listener.settimeout(120)
    client = subprocess.Popen(
        sys.argv[1:],
        env={
            **os.environ,
            "DISTCC_HOSTS": f"127.0.0.1:{listener.getsockname()[1]}",
            "DISTCC_FALLBACK": "0",
            "DISTCC_DIR": folder,
        },
    )
    connection, _ = listener.accept()
    # As inetd would start it, so that there is no daemon to wait for or to stop.
    subprocess.run(
        [
            "distccd",
            "--inetd",
            "--allow=127.0.0.1",
            "--enable-tcp-insecure",
            "--log-stderr",
            "--log-level=info",
        ],
        stdin=connection,
        stdout=connection,
        stderr=sys.stdout,
        check=False,
    )
    connection.close()
    sys.exit(client.wait())
