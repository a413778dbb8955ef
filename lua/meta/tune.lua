---@meta
--- What the C module has for the tuner: src/lua/{records,store,compare,crew}.c.

---@class switchcl.Record
---@field device string?
---@field platform string?
---@field version string?
---@field driver string?
---@field type string
---@field shape string
---@field backend string
---@field kernel string
---@field size string?
---@field seconds string?
---@field path string?
---@field problem string?

---@class switchcl.GemmChoice
---@field kernel string
---@field record string?
---@field type string
---@field shape_class string
---@field skipped string?

---@class switchcl.Crew
---@field run fun(self, chunk: string, tasks: string[], seconds: number): any[], boolean
---@field close fun(self: switchcl.Crew)

---@class switchcl.core
---@field read_records fun(path: string?): switchcl.Record[]
---@field format_record fun(record: switchcl.Record): string
---@field save_record fun(record: switchcl.Record): string
---@field forget_record fun(path: string)
---@field lock_file fun(file: file*): boolean
---@field compare fun(dtype: string, a: string, b: string, relative: number, absolute: number): ...
---@field typical_magnitude fun(dtype: string, bytes: string): number
---@field checksum fun(bytes: string): integer
---@field crew fun(): switchcl.Crew
---@field processors fun(): integer
---@field stderr_is_terminal fun(): boolean
