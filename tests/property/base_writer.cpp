#include "property/base_writer.hpp"

#include <fmt/format.h>

#include "property/declarations.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

Lines base_handlers(Dice& dice, const Traits& base, CodeWriter& code) {
    Lines handlers;
    for (const EventKind& event : base.events) {
        if (dice.chance(0.4)) continue;
        code.read_events({std::string(event.name)});
        Lines keys = statement_lines(dice, "do", code.statements(dice.between(1, 2)));
        code.read_events({});
        if (dice.chance(0.3)) keys.emplace_back("continue: true");
        append(handlers, nested(fmt::format("{}:", event.name), keys));
    }
    return handlers.empty() ? handlers : nested("on:", handlers);
}

}  // namespace

std::vector<Callable> write_bases(Dice& dice, const Traits& base, Files& files) {
    CodeWriter code(dice, base, base, {});
    std::vector<Callable> functions;
    Lines definitions{"scaled: {params: {x: float}, value: x * pf0 + random()}"};
    for (std::size_t left = dice.below(4); left > 0; --left) {
        Callable& function = functions.emplace_back(dice, functions.size(), base.stores);
        function.must_be_replaced = dice.chance(0.4);
        const bool is_abstract = function.must_be_replaced && dice.chance(0.5);
        if (is_abstract) function.declares_result = function.result != '\0';
        append(definitions,
               function.must_be_replaced ? function.without_code(is_abstract) : code.define(function));
        code.allow(function);
    }

    Lines lines = event_section(dice, base);
    append(lines, nested("functions:", definitions));
    for (const char* key : {"enter", "update", "exit"}) {
        if (dice.chance(0.5)) append(lines, statement_lines(dice, key, code.statements(dice.between(1, 2))));
    }
    append(lines, base_handlers(dice, base, code));

    std::vector<std::string_view> values(hues.begin(), hues.end());
    std::swap(values[0], values[dice.below(values.size() - 1)]);
    files["bug.yaml"] = fmt::format("behavior: bug\nenums: {{hue: [{}]}}\n", fmt::join(values, ", ")) +
                        data_sections(dice, base) + squad_keys(base) + to_text(lines);
    files["winged.yaml"] =
        "behavior: winged\nvars: {wingbeats: 2}\nevents: {hush: }\nupdate: wingbeats += dt\n";
    if (dice.chance(0.5)) files["winged.yaml"] += "use: bug\n";
    return functions;
}

}  // namespace formic::property
