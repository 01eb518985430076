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

const std::string gate_as_list =
    "state,event,next\nshut,push,open\nopen,pull,shut\nshut,kick,broken\nopen,kick,broken\n";

TEST(Table, PlaceholdersTotalsAndRepeatedHeadersMakeNoStates) {
    for (const char* more : {"Total,4,4\n", "TOTAL:,,4 rows\n", "Total,4\n", "Total\n", ",Total,4\n",
                             "Grand total,,\n", "Итого,3,3\n", "N/A,n/a,N.A.\n", "broken,N/A,N/A\n",
                             "---,:---:,—\n", "State,Event,Next\n", "From,Trigger,Next state\n"}) {
        EXPECT_EQ(as_yaml(gate_as_list + more), as_yaml(gate_as_list)) << more;
    }
    for (const std::string nothing : {"N/A", "n/a", "NA", "none", "(no change)", "--", "Ignore"})
        EXPECT_EQ(as_yaml(gate_as_list + "open,push," + nothing), as_yaml(gate_as_list + "open,push,"))
            << nothing;
    EXPECT_EQ(as_yaml("id,state,event,next,when,do\n1,a,go,b,N/A,None\nTotal,1,1,1,,\n"),
              as_yaml("state,event,next\na,go,b\n"));
}

TEST(Table, SuchWordsAreNamesWhereTheTableUsesThemSo) {
    const Program list = *load_text({"t.csv",
                                     "state,event,next\nnone,go,total\ntotal,1,2\n2,go,source\n"
                                     "source,trigger,target\ntarget,go,any\nany,go,none\n"});
    EXPECT_EQ(walk(list, {"go", "1", "go", "trigger", "go", "go"}), "total 2 source target any none ");
    const Program matrix =
        *load_text({"t.csv", "state,count,note,start\n0,1,,x\n1,total,0,\ntotal,,,1\nx,,,0\n"});
    EXPECT_EQ(walk(matrix, {"count", "count", "start", "note", "start"}), "1 total 1 0 x ");
}

TEST(Table, EveryLayoutOfAMatrixGivesWhatItsListGives) {
    for (const char* table : {
             "state,push,pull,kick\nshut,open,,broken\nopen,,shut,broken\nbroken,,,\n",
             ",push,pull,kick\nshut,open,-,broken\nopen,N/A,shut,broken\n",
             "event,shut,open,broken\npush,open\npull,,shut\nkick,broken,broken\n",
             "State \\ Event;shut;open;broken\r\npush;open;x;x\r\npull;x;shut;x\r\nkick;broken;broken;x\r\n",
             "Tür\tpush\tpull\tkick\nshut\topen\t\tbroken\nopen\t\tshut\tbroken\nbroken\n",
             "\"The\" door,,,\nAuthor,Ann,,\n,,,\n,Events,,\nStates,push,pull,kick\nshut,-> open,none,go to "
             "broken\n"
             "# by Ann,open,,\nopen,,shut,broken\n",
             "Door\n,Current state,Event,,\n,,push,pull,kick\n,shut,open,,broken\n,open,,shut,broken\n",
             "Event,push,pull,kick\nState,,,\nshut,open,,broken\nopen,,shut,broken\n",
             "#,state,push,pull,kick,Notes,Total\n1,shut,open,,broken,open "
             "it,2\n,State,Push,Pull,Kick,notes,total\n"
             "2,open,,shut,broken,,2\n,Total,1,1,2,,4\n",
             ",shut,open,Total\npush,open,,1\npull,,shut,1\nkick,broken,broken,2\nNotes,at first,,\n,2,2,4\n",
             "| state | push | pull | kick |\n|---|---|---|---|\n| shut | open | | broken |\n| open | | shut "
             "| broken |\n",
         }) {
        EXPECT_EQ(as_yaml(table), as_yaml(gate_as_list)) << table;
    }
}

TEST(Table, AMatrixMayHaveEventsThatSoundLikeTheColumnsOfAList) {
    EXPECT_EQ(as_yaml("event,a,b\ntrigger,b,\nreset,,a\n"),
              as_yaml("state,event,next\na,trigger,b\nb,reset,a\n"));
    EXPECT_EQ(as_yaml(",go\ninput,b\nb,input\n"), as_yaml("state,event,next\ninput,go,b\nb,go,input\n"));
    EXPECT_EQ(as_yaml("state,on,off\ndark,lit,\nlit,,dark\n"),
              as_yaml("state,event,next\ndark,on,lit\nlit,off,dark\n"));
    EXPECT_EQ(
        as_yaml("state,on,next,off\ndark,red,,\nred,,blue,dark\nblue,,red,dark\n"),
        as_yaml(
            "state,event,next\ndark,on,red\nred,next,blue\nred,off,dark\nblue,next,red\nblue,off,dark\n"));
}

TEST(Table, TheCornerDecidesWhereStatesAndEventsShareNames) {
    EXPECT_EQ(walk(*load_text({"t.csv", "state,0,1\n0,0,0\n1,1,0\n"}), {"1"}), "0 ");
    EXPECT_EQ(walk(*load_text({"t.csv", "input,0,1\n0,0,0\n1,1,0\n"}), {"1"}), "1 ");
}

TEST(Table, TheCellsOfAMatrixHaveGuardsAndActions) {
    const std::array table{
        SourceText{"t.csv",
                   "state,coin,push,kick [coins > 3],unused\n"
                   "locked,\"[coins / 2 >= 1] open / coins = 8 / 2\n[else] / coins += 1\",,broken,\n"
                   "open,ignore,locked [coins == 4] / N/A,N/A,\n"
                   "Any,broken,,,\n"}};
    EXPECT_EQ(walk(*load_text({"gate.yaml", "vars: {coins: 0}\nuse: t"}, table),
                   {"kick", "coin", "coin", "unused", "coin", "coin", "push", "kick"}),
              "locked locked locked locked open open locked broken ");
    const std::array reversed{
        SourceText{"t.csv", "state,coin\nlocked,coins += 1 / open\nopen,coins = 0 / locked\n"}};
    EXPECT_EQ(walk(*load_text({"gate.yaml", "vars: {coins: 0}\nuse: t"}, reversed), {"coin", "coin"}),
              "open locked ");
}

TEST(Table, TheInitialStateCanBeMarked) {
    for (const char* table :
         {"state,go\na,b\n-> b,c\nc,a\n", ",a,b (initial),c\ngo,b,c,a\n",
          "state,start,go\na,,b\nb,yes,c\nc,no,a\n", ",state,go\n,a,b\n→,b,c\n,c,a\n",
          "Initial state,b\nstate,go\na,b\nb,c\nc,a\n", "state,event,next\na,go,b\n→b,go,c\n",
          "Start: B\nstate,event,next\na,go,b\nb,go,c\n"}) {
        const auto program = load_text({"t.csv", table});
        ASSERT_TRUE(program) << table << program.error().message();
        EXPECT_EQ(walk(*program, {"go"}), "c ") << table;
    }
}

TEST(Table, AMatrixThatIsInDoubtGivesOneError) {
    const std::string head = "state,push,pull\nshut,open,\nopen,,shut\n";
    expect_refused(
        {
            {"shut,open,\nopen,,shut\n", "1:1", "needs a header"},
            {"state,capital\nOhio,Columbus\n", "1:1", "needs a header"},
            {"Zustand,Ereignis,Folge\na,hin,b\nb,her,a\n", "1:1", "needs a header"},
            {"state,next\na,b\nb,a\n", "1:1", "no column 'event'"},
            {"state,evt,nxt\na,go,b\nb,go,a\n", "1:7", "no cell of 'evt' names a state"},
            {"state,go,token\na,b,WORD\nb,a,NUMBER\n", "1:10", "no cell of 'token'"},
            {"state,go,On entry\na,b,beep\nb,a,\n", "1:10", "no cell of 'On entry'"},
            {"from \\ to,a,b\na,,go\nb,stop,\n", "1:1", "states on both sides"},
            {",0,1\n0,0,0\n1,1,0\n", "1:2", "either side could be the states"},
            {head + ",shut,\nshut,,\n", "4:2", "this row has no name"},
            {head + "shut,,,open\n", "4:8", "no heading"},
            {head + "shut,shut,\n", "4:6", "contradicts line 2"},
            {head + "shut,,Open\n", "4:7", "spelt 'open'"},
            {head + "shut,,remain shut\n", "4:7", "not among the states"},
            {head + "shut,,error\n", "4:7", "not among the states"},
            {head + "shut,,2\n", "4:7", "not among the states"},
            {head + "shut,,#REF!\n", "4:7", "a spreadsheet's error"},
            {head + "shut,,open / hp = 1\n", "4:14", "'hp'"},
            {head + "shut,,\"open\n", "4:7", "never closed"},
            {"shut,,open\n" + head, "1:1", "above the header on line 2"},
            {head + "Saved on Monday\n", "4:1", "if it is a comment"},
            {head + "State,kick\nshut,open\n", "4:1", "differs from that on line 1"},
            {"state,go\n->a,b\n->b,a\n", "3:1", "'b' is marked as initial, and so is 'a'"},
            {"state,go\na,b\n*b,a\n", "3:1", "only an automaton"},
            {"state,event,next\na,go,b\nevent,state,next\n", "3:1", "in another order"},
        },
        "test.csv");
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
