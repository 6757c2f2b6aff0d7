return { run = require("bench.against_peers").speed }
