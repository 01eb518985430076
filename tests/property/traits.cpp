#include "property/traits.hpp"

namespace formic::property {
namespace {

// The two lists differ, so that a message may lack fields, bring too many, or be unknown to its receiver.
std::vector<EventKind> events_of(std::size_t which) {
    if (which == 0)
        return {{"poke", "fi"}, {"poke.hard", "ufs"}, {"call", "abw"}, {"hush", ""}, {"poke.ant", "f"}};
    return {{"hush", ""}, {"call", "wai"}, {"poke.hard", "fu"}, {"poke", "if"}, {"pokey", "sb"}};
}

}  // namespace

Traits::Traits(Dice& dice, std::size_t place, const BehaviorShape& wanted) : which(place), shape(wanted) {
    const double share = shape.feature_share * dice.one_of({0.2, 0.5, 1.0, 1.0});
    for (bool* feature :
         {&parallel, &finals, &history, &stacks, &back, &choices, &every, &cooldowns, &immediates,
          &uninterruptible, &initial_actions, &uses_files, &raises, &sends, &reports, &breeds}) {
        *feature = dice.chance(share);
    }
    if (raises || sends || dice.chance(share)) {
        events = events_of(which);
        if (dice.chance(0.3)) events.push_back({"*", "f"});
    }
    breeds = breeds && !shape.solitary;
    runaway = !shape.solitary && dice.chance(share / 10);
    tasks = shape.trees && dice.chance(0.7);
}

void form_squads(Dice& dice, std::span<Traits, 2> both) {
    for (Traits& commander : both) {
        if (commander.which == 0 && dice.chance(0.4)) continue;
        Traits& member = both[dice.chance(0.7) ? 1 - commander.which : commander.which];
        commander.members = member.which;
        member.names_leader = member.leader || dice.chance(0.5);
        member.leader = commander.which;
    }
}

void give_senses(Dice& dice, std::span<Traits, 2> both) {
    const bool flat = dice.chance(0.6);
    for (Traits& traits : both) {
        traits.position = flat ? dice.one_of({"iu0", "iu0", "vu0"}) : dice.one_of({"iw0", "iw0", "vw0"});
        traits.senses = dice.chance(0.7);
    }
}

}  // namespace formic::property
