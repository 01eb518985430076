// The places where a behaviour calls code in a scripting language.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/source.hpp"
#include "base/types.hpp"

namespace formic::runtime {

/// A place where a behaviour calls a function of a script.
struct Hook {
    std::uint32_t script = 0;
    std::uint32_t function = 0;
    std::uint16_t state = 0;
    std::optional<Type> result;
    Location where;
    SharedEnumeration enumeration{};  ///< Of the result.
};

class Script {
public:
    virtual ~Script() = default;
    /// Whether it can be made again from its program's `Origin`.
    [[nodiscard]] virtual bool has_source() const = 0;
};

/// What a program that calls scripts has ready for them.
struct Scripting {
    /// A script asks for a transition by raising one of these hidden events. There is none for what cannot
    /// be.
    struct Requests {
        std::optional<std::uint32_t> to;
        std::optional<std::uint32_t> push;
        std::optional<std::uint32_t> pop;  ///< For a hook of this state.
    };

    std::vector<std::shared_ptr<const Script>> scripts;
    std::vector<Hook> hooks;
    std::vector<Requests> requests;     ///< By state.
    std::uint32_t declared_events = 0;  ///< The hidden ones follow.
    // Effects.
    std::uint32_t send = 0;
    std::uint32_t log = 0;
    std::uint32_t despawn = 0;
    std::uint32_t spawn = 0;
    std::uint32_t first_emit = 0;  ///< There is one for each declared event.
};

}  // namespace formic::runtime
