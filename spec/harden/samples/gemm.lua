-- luacheck: allow defined top, ignore 131
cl = require "switchcl"
a, b = cl.random { 4, 4 }, cl.random { 4, 4 }
a16, b16 = cl.random({ 4, 4 }, "f16"), cl.random({ 4, 4 }, "f16")
