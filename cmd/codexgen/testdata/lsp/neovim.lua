-- Works in a copy of project/ through Neovim's own client and commands. It is run by TestNeovim.

local function await(what, holds)
  assert(vim.wait(30000, holds, 10), what)
end

local function put_cursor_on(text)
  vim.cmd("normal! gg")
  assert(vim.fn.search([[\V]] .. text) > 0, text)
end

local function faults()
  return vim.diagnostic.get(0)
end

vim.cmd("filetype on")
vim.cmd.edit("Stripes.codex")
await("the server starts", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)

vim.api.nvim_buf_set_lines(0, 7, 8, true, { "    is Inked (𝑥e\u{301}) -> pakc 𝑥e\u{301}" })
await("a fault is shown", function()
  return #faults() == 1
end)
local fault = faults()[1]
assert(vim.api.nvim_buf_get_text(0, fault.lnum, fault.col, fault.end_lnum, fault.end_col, {})[1] == "pakc", "the fault's place")

put_cursor_on("pakc")
vim.lsp.buf.code_action({ apply = true })
await("the quick fix mends it", function()
  return #faults() == 0
end)

await("a name is coloured", function()
  vim.cmd.redraw()
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, 12, 14) or {})[1]
  return token and token.type == "function" and token.modifiers.defaultLibrary
end)

put_cursor_on("covers")
vim.lsp.buf.hover()
await("hover shows a value", function()
  local window = vim.b.lsp_floating_preview
  return window and table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)):find("green = 191")
end)

put_cursor_on("draw :")
vim.lsp.buf.rename("paint")
await("a rename reaches the plan", function()
  return vim.fn.getbufline("codexgen.toml", 11)[1] == 'entry = "Stripes.paint"'
end)

-- This request also makes Neovim send the renamed chapter, which it would hold back for a moment.
local place = vim.lsp.util.make_position_params(0, "utf-16")
place.position = { line = 14, character = 9 }
local items = vim.tbl_values(vim.lsp.buf_request_sync(0, "textDocument/completion", place, 30000))[1].result
assert(items[1].label == "below", "completion")

vim.cmd.buffer("codexgen.toml")
await("the plan has the server too", function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)
put_cursor_on("paint")
vim.lsp.buf.definition()
await("an entry leads to its definition", function()
  return vim.api.nvim_get_current_line():find("^  paint :")
end)

put_cursor_on("device-load")
vim.lsp.buf.definition()
await("a built-in chapter opens", function()
  return vim.fn.expand("%:t") == "DeviceEffect.codex" and vim.api.nvim_get_current_line():find("^  device%-load :")
end)

assert(#vim.lsp.get_clients() == 1 and #vim.diagnostic.get() == 0, "one server, and no fault")
print("all done")
