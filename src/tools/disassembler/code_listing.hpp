// Steps and their nodes. A node with operands takes a line before its step, once however often that step uses
// it, and is called `%0`, `%1` and so on within each piece of code.
#pragma once

#include <cstddef>
#include <string_view>

#include "program/code.hpp"
#include "tools/disassembler/listing.hpp"

namespace formic::disassembler {

/// Writes the title, and the code below it. Writes nothing for empty code.
void list_code(Listing& listing, std::size_t depth, std::string_view title, const runtime::Code& code);
void list_code(Listing& listing, std::size_t depth, std::string_view title, const runtime::Computed& code);

}  // namespace formic::disassembler
