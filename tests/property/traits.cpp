#include "property/traits.hpp"

#include "property/vocabulary.hpp"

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
    if (raises || sends || shape.archetypes || shape.coordination || dice.chance(share)) {
        events = events_of(which);
        if (dice.chance(0.3)) events.push_back({"*", "f"});
    }
    breeds = breeds && !shape.solitary;
    runaway = !shape.solitary && dice.chance(share / 10);
    tasks = shape.trees && dice.chance(0.7);
    claims = shape.coordination && dice.chance(0.7);
    stacks = stacks || claims;
    defers = shape.coordination && dice.chance(0.6);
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

const std::vector<EventKind>& base_events() {
    static const std::vector<EventKind> events{{"hush", ""}, {"poke", "fi"}, {"glow", "emc"}};
    return events;
}

Traits make_archetypes(Dice& dice, std::span<Traits, 2> both) {
    Traits base(dice, 0, both[0].shape);
    base.is_base = true;
    base.events = base_events();
    base.breeds = false;
    base.initials = dice.chance(0.5);
    base.stores = roll_stores(dice);
    base.position = both[0].position;
    base.senses = !base.position.empty();

    const bool mixes_squads = (both[0].members || both[1].members) && dice.chance(0.6);
    if (mixes_squads && both[0].members && both[1].members) base.members = base_kind;
    const std::size_t commander = both[0].members ? 0 : 1;
    for (Traits& traits : both) {
        traits.events.push_back(base.events.back());
        traits.stores = base.stores;
        traits.winged = dice.chance(0.5);
        traits.extends = dice.chance(0.6);
        traits.initials = dice.chance(0.7);
        traits.reckless = !traits.shape.solitary && dice.chance(0.3);
        if (!mixes_squads) continue;
        if (traits.members) traits.members = base_kind;
        traits.leader = base.members.value_or(commander);
        traits.names_leader = true;
    }
    return base;
}

}  // namespace formic::property
