# Adds to linux.yaml. Checked against the symbols of musl 1.2.3.
format: 1
description: Linux with musl
when: {os: linux, env: musl*}
use: [musl]
