export type * from "../../../protocol";
