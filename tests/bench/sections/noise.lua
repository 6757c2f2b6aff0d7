return { run = require("bench.against_peers").noise }
