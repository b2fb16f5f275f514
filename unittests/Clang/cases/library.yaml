format: 1
use: glib
