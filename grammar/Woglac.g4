// The syntax of WOGLAC.
//
// A source is a sequence of statements, each up to its `;` or to the `{` that opens its body, and of the `}` that close
// bodies. compiler/syntax/parser.cpp pairs the braces and asks for one statement at a time: a syntax error then costs
// that statement alone, and no more than one statement's parse tree is ever in memory.
//
// Nearly every decision takes one token of lookahead, since longer ones cost start-up time. So the rules let through
// some statements, such as a node in a biome, that the checker then refuses with a better message.
grammar Woglac;

@lexer::members {
/// Consumes the rest of a block comment. A recursive rule would take quadratic time on nested ones.
virtual void finishBlockComment() = 0;
}

statement
    : definition
    | importFile
    | pragma
    | 'namespace' path body
    | 'extend' ('namespace' | targetKind) path body
    | targetKind (path (body | member) | member)
    | member
    ;

// The only statement of an include's body.
voxelMapping : ('*' | range (',' range)*) '->' ('block' expression ';' | 'node' nodeDetails);

body       : ';' | '{';
targetKind : 'biome' | 'rule' | 'component';
definition : isExport='export'? isInput='input'? type path parameters? '=' expression ';';
parameters : '(' (parameter (',' parameter)* ','?)? ')';
parameter  : type name;
importFile : 'import' String ';';
pragma     : 'pragma' path ('=' (('#' | '~')? signedNumber | truth=('true' | 'false') | BlockUid | String | name))? ';';

// What applies to a biome, a rule, an expansion or a component.
member : param | condition | expansion | node | area | block | include;

param       : 'param' (type path ('?=' expression)? | path '=' expression) ';';
condition   : 'condition' expression ('=' range '+' '-' deviation=signedNumber)? ';';
expansion   : '->' (path ('::' name)? | 'void') ('!' priority=signedNumber)? (':' ratio=signedNumber)? body;
node        : 'node' arguments nodeDetails;
nodeDetails : nodeFlags? name? ('->' path)? body;
nodeFlags   : '(' inPlace='='? horizontalEdge='|'? verticalEdge='-'? side side? ')';
side        : Identifier sign=('+' | '-');
area        : 'area' arguments arguments ('(' mayOverlap='#'? mustOverlap='!'? isVirtual='?'? ')')? name? ';';
block       : 'block' arguments arguments? '=' expression ';';
include     : 'include' String '{';

// Chains are loops, not recursions, so that their length costs no stack. `?:` groups to the right, the rest to the left.
expression  : disjunction (branch disjunction)*;
branch      : '?' expression? ':';
disjunction : conjunction ('||' conjunction)*;
conjunction : comparison ('&&' comparison)*;
comparison  : sum (('==' | '!=' | '<' | '<=' | '>' | '>=') sum)?;
sum         : product (('+' | '-') product)*;
product     : operand (('*' | '/') operand)*;
operand     : ('-' | '+' | '!')* primary methodCall*;
methodCall  : '::' path arguments;

primary
    : Number
    | ('#' | '~') signedNumber
    | BlockUid
    | String
    | 'true'
    | 'false'
    | path arguments?
    | 'biome' '(' path (',' name (',' expression)* ','?)? ')'
    | isArea='area' arguments
    | '(' expression ')'
    ;

arguments    : '(' (expression (',' expression)* ','?)? ')';
signedNumber : '-'? Number;
range        : signedNumber ('..' signedNumber)?;
path         : name ('.' name)*;
type         : 'Float' | 'Float2' | 'Float3' | 'Bool' | 'Block' | 'Rule' | 'ComponentNode';

// `import` and `input` mean something only at the start of a statement, where no name can stand.
name : Identifier | 'import' | 'input';

// The tokens that the parser's driver knows by name.
Semicolon  : ';';
LeftBrace  : '{';
RightBrace : '}';
LeftParen  : '(';
RightParen : ')';
Question   : '?';
Colon      : ':';
Minus      : '-';

// compiler/support/block_states.h reads the states, which flags have too.
BlockUid   : 'block.' [A-Za-z0-9_.]+ ([ \t]* '[' ~[[\];{}]* ']'?)?;
Identifier : [A-Za-z_] [A-Za-z0-9_]*;
Number     : ([0-9]+ | [0-9]* '.' [0-9]+) ([eE] [+-]? [0-9]+)?;
String     : '"' ~'"'* '"';

Blank        : [ \t\r\n\f]+ -> skip;
LineComment  : '//' ~[\r\n]* -> channel(HIDDEN);
BlockComment : '/*' { finishBlockComment(); } -> channel(HIDDEN);

// No rule accepts this, so the parser reports it.
Stray : .;
