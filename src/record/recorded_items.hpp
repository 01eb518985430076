// The contents of lists and maps in a recording.
#pragma once

#include <string>

#include <formic/collections.hpp>

#include "runtime/agents/tick_context.hpp"

namespace formic::runtime {

struct RecordedItems : Items {
    void fields(auto& io) { io(keys, values); }
};

struct RecordedCollection {
    std::string name;
    RecordedItems items;
    void fields(auto& io) { io(name, items); }
};

/// Whether those from a file can be used safely.
bool is_sound(const Items& items);

/// Replaces the contents with sound items. If they were recorded for another version of the behaviour, what
/// has other types or finds no room is left out.
void put_items(Collection collection, const Items& items, const TickContext& context);

}  // namespace formic::runtime
