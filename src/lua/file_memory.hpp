// What a file's functions have done to its locals and globals since it ran.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lua/originals.hpp"
#include "lua/sandbox.hpp"
#include "lua/tables.hpp"

namespace formic::lua {

/// It holds only the differences, so what no code has changed is as the present version of the file has it.
class FileMemory {
public:
    /// What `remember` gives if it can keep nothing.
    static constexpr const char* everything = "all locals and globals";

    explicit FileMemory(Sandbox& sandbox) : sandbox_(sandbox) {}

    /// Call it once, when the file has run and joined its world. `functions` is the place on the stack of a
    /// list with one for each path. It can raise.
    void begin(int functions, std::span<const Path> paths);

    // As those of `ScriptInstance`.
    std::string memory();
    std::vector<std::string> remember(std::string_view memory);

private:
    /// Runs `body` as `protect` does, and then forgets all but the originals.
    template <class Body>
    void with_graph(const Body& body);
    /// Lists the originals that may have changed, with the slots that they have now.
    void read_changed();
    std::string pack_changed();

    Sandbox& sandbox_;
    Graph graph_;
    std::optional<Originals> originals_;
    std::vector<std::size_t> changed_;
    std::vector<Object> present_;  // In step with `changed_`.
    Object reading_;
};

}  // namespace formic::lua
