-- A port to another system adds files to src/os and src/lua/os, and changes no others.
local faults = require "spec.support.faults"
local shell = require "spec.support.shell"

local function set(words)
  local members = {}
  for word in words:gmatch "%S+" do members[word] = true end
  return members
end

-- ISO C's that ask nothing of the system; search.h, which MinGW-w64 has too; and other projects'.
local HEADERS = set [[
  assert.h complex.h ctype.h errno.h float.h inttypes.h limits.h math.h stdalign.h stdarg.h
  stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h
  search.h emmintrin.h xxhash.h lua.h lualib.h lauxlib.h compat-5.3.h
  jansson.h zip.h vkFFT.h locale.h]]

-- None takes a path: the C library of Windows does not read one as UTF-8.
local FUNCTIONS = set [[
  abort abs atexit bsearch calloc free getenv labs llabs malloc qsort realloc time
  strtod strtof strtol strtoll strtoul strtoull tolower toupper
  memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strcspn strerror strlen strncmp
  strncpy strpbrk strrchr strspn strstr
  fclose feof ferror fflush fprintf fputc fputs fread ftell fwrite snprintf sscanf stderr stdout
  sprintf vfprintf vprintf vsnprintf
  ceil copysign cos exp fabs floor fmax fmin fmod frexp hypot ldexp log log10 log2 pow rint round
  sin sqrt llround trunc
  mempcpy sincos strdup strncasecmp strnlen tdelete tdestroy tfind tsearch vasprintf]]

-- Octave's package is C++ on Octave's own library, and make does not build it by default.
local function portable_files(pattern)
  local files = faults.lines(("find src -name '%s' ! -path 'src/os/*/*' ! -path 'src/lua/os/*' " ..
    "! -path 'src/octave/*'"):format(pattern))
  assert(#files > 100)
  return files
end

describe("the code outside the systems' directories", function()
  it("includes no header of a system's", function()
    local breaches = {}
    for _, path in ipairs(portable_files "*.[ch]") do
      for bracket, header in shell.read(path):gmatch '# *include *(["<])([^">]*)' do
        local allowed = bracket == '"' and not header:find "^os/.*/"
          or HEADERS[header] or header:find "^switchcl/" or header:find "^CL/"
        if not allowed then breaches[#breaches + 1] = path .. ": " .. header end
      end
    end
    assert.same({}, breaches)
  end)

  -- The standard headers declare much more than the standard asks, so includes prove too little.
  it("calls only what every system's C library has", function()
    local function symbols(option, objects)
      return faults.lines(("cd %s && nm -APg %s %s")
        :format(shell.quote(shell.build), option, objects))
    end
    local objects = {}
    for i, path in ipairs(portable_files "*.c") do
      objects[i] = path:gsub("^src/lua", "%0/5.4"):gsub("^src(.*)c$", "obj%1o")
    end
    local ours, breaches = {}, {}
    for _, line in ipairs(symbols("--defined-only", "$(find obj -name '*.o')")) do
      ours[line:match ": (%S+)"] = true
    end
    local uses = symbols("--undefined-only", table.concat(objects, " "))
    assert(#uses > 100)
    for _, line in ipairs(uses) do
      local path, name = line:match "^(%S+): (%S+) [Uw]"
      assert(name, line)
      name = name:match "^__(.*)_chk$" or name -- as _FORTIFY_SOURCE renames it
      -- A leading underscore marks the compiler's and the C library's own helpers.
      if not (ours[name] or FUNCTIONS[name] or name:find "^_" or name:find "^luaL?_") then
        breaches[#breaches + 1] = path .. ": " .. name
      end
    end
    assert.same({}, breaches)
  end)
end)
