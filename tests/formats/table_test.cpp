// Transition tables from spreadsheets.
#include <array>
#include <string>

#include "formats/refusals.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/library.hpp"

namespace formic::testing {
namespace {

std::string as_yaml(const std::string& table, std::string_view file = "door.csv") {
    const auto program = load_text({file, table});
    if (!program) return program.error().message();
    return formats::write_yaml(loader::read_draft(SourceText{file, table}).model.value());
}

/// The states that an agent is in after each event.
std::string walk(const Program& program, std::initializer_list<const char*> events) {
    World world;
    Population& population = *world.add(program);
    const Agent agent = *population.spawn();
    std::string states;
    for (const char* event : events) {
        *population.send(agent, *population.event(event));
        *world.tick(0.1);
        states += population.path(population.active_states(agent).at(0)) + " ";
    }
    return states;
}

TEST(Table, EveryWayOfSavingGivesTheSameBehaviour) {
    const std::string expected =
        "behavior: door\nevents:\n  push:\n  пнуть:\nstates:\n"
        "  shut:\n    on:\n      push: wide open\n  wide open:\n    on:\n      пнуть: 坏\n  坏:\n";
    for (
        const char* table : {
            "state,event,next\nshut,push,wide open\nwide open,пнуть,坏\n",
            "\xEF\xBB\xBFState;Event;Next\r\nshut;push;wide open\r\nwide open;пнуть;坏",
            "NEXT\tSTATE\tEVENT\rwide open\tshut\tpush\r坏\twide open\tпнуть\r",
            "\"state\",\"event\",\"next\"\n\"shut\",\"push\",\"wide open\"\n\"wide open\",\"пнуть\",\"坏\"\n",
            "sep=:\nstate:event:next\nshut:push:wide open\nwide open:пнуть:坏\n",
            "The door; version 2,,\n,,\n\nstate,event,next\n\nshut,push,wide open\n,,\nwide "
            "open,пнуть,坏\n,,\n",
            "\"Door\" by Ann\nstate, event, next\n shut\u00A0, push , \"wide open\" \nwide "
            "open,пнуть,\u3000坏\n",
            "Current state,Trigger,Next_State,Notes\nshut,push,wide open,hp = 0, or so\nwide open,пнуть,坏\n",
            ",state,event,next,作者,\n1,shut,push,wide open,\"a \"\"b\"\";\nc\",\n2,wide open,пнуть,坏,ok "
            "(now),\n",
            "state,event,next,guard,weight\nshut,push,wide open,-,\n# shut,push,gone\nwide open,пнуть,坏,,\n",
            "state,event,next\nshut,push,wide open\nstate,event,next\nshut,push,wide open\nwide "
            "open,пнуть,坏\n坏,,\n",
        }) {
        EXPECT_EQ(as_yaml(table), expected) << table;
    }
    EXPECT_EQ(as_yaml("state\tevent\tnext\nshut\tpush\twide open\nwide open\tпнуть\t坏\n", "door.TSV"),
              expected);
}

TEST(Table, AnAccentIsTheSameHoweverItIsStored) {
    EXPECT_EQ(as_yaml("state,event,next\ncaf\u00E9,go,cafe\u0301"),
              as_yaml("state,event,next\ncafé,go,café"));
}

TEST(Table, TheNarrowestRowWinsWhereverItIs) {
    const Program program = *load_text({"t.csv",
                                        "state,event,next\n*,reset,a\na,*,b\na,hit,c\na,hit.fire,d\n"
                                        "c,reset,\nc,hit,back\nb,noise,a\n"});
    EXPECT_EQ(walk(program, {"hit.fire", "reset", "hit", "reset", "hit", "noise"}), "d a c c a b ");
}

TEST(Table, GuardsAndActionsUseTheDataOfItsUser) {
    const std::array table{
        SourceText{"t.csv",
                   "state,event,condition,action,next\n"
                   "locked,coin,\"min(coins, 9) >= 1\",,open\nlocked,coin,,coins += 1,\n"}};
    EXPECT_EQ(walk(*load_text({"gate.yaml", "vars: {coins: 0}\nuse: t"}, table), {"coin", "coin"}),
              "locked open ");
}

TEST(Table, WhatIsInDoubtGivesOneError) {
    const std::string head = "state,event,next\n";
    expect_refused(
        {
            {"", "1:1", "needs a header"},
            {"a,go,b\n", "1:1", "needs a header"},
            {"Doors\nstate;event;nxet\n", "2:1", "no column 'next'"},
            {head, "1:1", "no rows"},
            {"state,event,next,to\n", "1:18", "'next' and 'to' mean the same"},
            {"state,event,next,Delay (s)\na,go,b,2\nb,go,a,3\n", "1:18", "'Delay (s)' would have no effect"},
            {"state,event,next,условие\na,go,b,hp < 3\n", "1:18", "would have no effect"},
            {"state,event,next,guard\na,go,b,1 < hp\n", "2:12", "'hp'"},
            {head + "a,go,b\na,go,c\n", "3:1", "contradicts line 2"},
            {"state,event,next,when\na,go,b,\na,go,c,true\n", "3:1", "the row with the condition first"},
            {head + "a,go,b\n,stop,a\n", "3:1", "no state"},
            {head + "a,,b\n", "2:3", "no event"},
            {head + "a,go\n", "2:3", "ends before the column 'next'"},
            {head + "a,go,stop,b\n", "2:11", "beyond the last heading"},
            {head + "a,go,b\nSaved on Monday\n", "3:1", "if it is a comment"},
            {head + "a,\"noise, alert\",b\n", "2:3", "a row for each name"},
            {head + "甲、乙,go,b\n", "2:1", "a row for each name"},
            {head + "a,go,b\nb,go,Back\n", "3:6", "'back' in small letters"},
            {head + "a,go,b\n#REF!,go,a\n", "3:1", "a spreadsheet's error"},
            {head + "a,go,b\nb,go,#Н/Д\n", "3:6", "a spreadsheet's error"},
            {head + "a,go,*\n", "2:6", "one state"},
            {head + "idle,go,Idle\n", "2:9", "spelt 'idle' on line 2"},
            {head + "on duty,go,on_duty.\n", "2:12", "spelt 'on duty'"},
            {head + "a,стоп,b\nb,Стоп,a\n", "3:3", "spelt 'стоп'"},
            {head + "a,go,\"b\nc\"\n", "2:6", "several lines"},
            {head + "a,go,b\nb,\"go,a\n", "3:3", "never closed"},
            {head + "a,\"go\"ne,b\n", "2:3", "after its closing quote"},
            {head + std::string(20'000, ','), "2:1", "more than 16384 cells"},
        },
        "test.csv");
}

}  // namespace
}  // namespace formic::testing
