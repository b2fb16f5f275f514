# Several distributions leave the environment out of their triple (x86_64-redhat-linux,
# x86_64-suse-linux). They use glibc.
format: 1
description: Linux with glibc
when: {os: linux, env: [gnu*, unknown]}
use: [glibc]
