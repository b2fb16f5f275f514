# Adds to linux.yaml. A function counts if any API level has it.
format: 1
description: Android
when: {os: linux, env: android*}
use: [bionic]
