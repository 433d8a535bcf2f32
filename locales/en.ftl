## Menus

menu-file = File
menu-edit = Edit
menu-run = Run
menu-view = View
menu-explore = Explore
do-new = New board…
do-open = Open…
do-save = Save…
do-screenshot = Save a picture
do-video = Start or stop a video
do-quit = Quit
do-undo = Undo
do-redo = Redo
do-cut = Cut
do-copy = Copy
do-paste = Paste
do-select-all = Select all
do-delete = Erase the selection
do-fill = Fill it at random
do-rotate = Rotate
do-flip-across = Flip left to right
do-flip-down = Flip top to bottom
do-clear = Clear the board
do-cancel = Let go, or close
do-play = Play or pause
do-step = Step forward
do-back = Step back
do-big-step = Take a big step
do-reset = Back to the start
do-go-to = Go to a generation…
do-slower = Slower
do-faster = Faster
do-pause-when-settled = Pause when settled
do-history = Turn History on or off
do-palette = Palette of states
do-rule = Change the rule…
do-engines = Engines
do-zoom-in = Zoom in
do-zoom-out = Zoom out
do-fit = Fit the pattern
do-follow = Follow
do-theme = Next theme
do-plot = Population plot
do-minimap = Minimap
do-explainer = Explain the rule on hover
do-overlay = Hide or show the overlay
do-language = Switch to Chinese
do-library = Library
do-census = Census
do-collection = Collection
do-garden = Life Garden
do-keys = Keys
keys-pan = Pan
keys-pan-how = Right-drag
keys-zoom = Zoom
keys-zoom-how = Wheel, pinch
keys-tools = Tool or species
keys-tools-how = 1 to 7

## Tools

tool-look = Look
tool-look-hint = Drag to pan; click a clump to name it
tool-draw = Draw
tool-draw-hint = Draw cells; start on a live one to rub out
tool-erase = Erase
tool-erase-hint = Rub out
tool-select = Select
tool-select-hint = Drag out a selection; drag inside it to move it
tool-fork = Fork
tool-fork-hint = Flip one cell in a copy of the world, and run both
tool-grass = Grass
tool-grass-hint = Click or drag to sow grass
tool-bee = Bee
tool-bee-hint = Bees live on blooms, and help seeds to take
tool-rabbit = Rabbit
tool-rabbit-hint = Rabbits graze, and run from foxes
tool-fox = Fox
tool-fox-hint = Foxes hunt rabbits
tool-rock = Rock
tool-rock-hint = Nothing grows on rock or crosses it
tool-pan = Pan
tool-pan-hint = Drag to pan, as the right button always does

## The board's figures

sized-grid = { $width }×{ $height } { $kind }
grid-plane = Unbounded plane
grid-walled-plane = Walled plane
grid-strip = Walled strip
grid-tube = Tube
grid-torus = Torus
grid-klein-bottle = Klein bottle
grid-cross-surface = Cross-surface
grid-sphere = Sphere
against-the-background = Shown: the cells that differ from empty space.
plane = unbounded plane
fenced = 20×20, fenced
generation = Generation
population = Population
generations-a-second = Generations/s
updates-a-second = Cell updates/s
updates-hint = Effective: cells in sleeping tiles count too
outer-generation = Outer generation
outer-population = Outer population
outer-edge = It has run over the edge of its --ring. Without one, the field grows.
drawn-by = Drawn by { $adapter }
plot-point = { $name }: { $value } at generation { $generation }
speed = { $rate } gen/s
flat-out = flat out
timeline = Timeline
timeline-hint = Generation { $generation }
cells = { $count } { $count ->
    [one] cell
   *[other] cells
}

## Notices

close = Close
dismiss = Dismiss
cancel = Cancel
opening = Opening { $name }…
opening-another = Opening…
saving = Saving…
saved = Saved { $path }
saved-without = Saved { $path }, which leaves out { $what }.
left-out = Left out: { $what }.
cancelled = Cancelled. What was waiting for the replay has not been done.
edits-kept = { $cause }; your edits are kept in { $path }
edits-not-kept = { $cause }; your edits could not be kept in a file: { $why }
advice-memory = To allow more, start toruslife with --memory.
advice-smaller = A torus of { $side } a side would fit.
advice-torus = Ctrl+N makes a new board on a torus.
advice-engine = Press E to choose another engine.
too-late-to-save = Nothing was saved, because another board had been opened.
edits-cut-off = { $count } { $count ->
    [one] later edit was cut off. Undo brings it back.
   *[other] later edits were cut off. Undo brings them back.
}
recording = Recording, { $seconds } s. V stops.
copied = Copied as RLE.
holding = Click to lay it down. > rotates it, X and Y flip it, Esc drops it.
holding-other-rule = This was written for { $theirs }, and the board plays { $ours }. Click to lay it down.
does-not-fit = At { $width }×{ $height } cells, that does not fit this board.
select-first = Select something first: press 4 and drag.
zoom-in-to-draw = Zoom in to draw.
settled = Paused: the board has settled.
distrusted = The board stays on the CPU: { $cause }
fell-back = The graphics device failed. The board has been replayed from its last checkpoint, and carries on on the CPU.
interrupted = The graphics device failed, so that was not done. The CPU has taken over: try it again.
settings-set-aside = The settings could not be read, and have been set aside as { $path }.
no-font = No font on this computer has Chinese, so this stays in English. Noto Sans CJK would do.

## Dialogs

untitled = untitled
new-title = New board
new-size = Size
new-height = Height
new-memory = It takes { $memory } of memory.
new-soup = Fill it with a random soup
new-seed = Seed
new-create = Create
rule = Rule
rule-other = Other
rule-title = Change the rule
rule-change = Change
rule-picker = Pick neighbours
states = States
state-number = State { $number }
history-needs-two-states = Only a two-state rule without B0 has a History.
rule-has-no-picker = This rule has no table of neighbours to pick from.
rule-has-no-letters = This rule is not the same in every direction, so it has no letters.
rule-birth = Born among
rule-survival = Survives among
moore = Moore
hexagonal = Hexagonal
von-neumann = Von Neumann
go-to-title = Go to a generation
go-to-hint = 5206, 1e6 or 2^30
go-to-too-early = This board starts at generation { $first }.
go-to-go = Go
archive-title = Choose a pattern
open-title = Open a file
save-title = Save the board
path-hint = The name of a file
path-folder = From { $folder }
path-open = Open
path-save = Save
path-replace = Replace the file
would-lose-title = Replace it with less?
would-lose-explained = { $path } holds { $what }, which saving over it would lose.
would-lose-rename = Another name…
unsaved-title = Save your edits?
unsaved-explained = This board has edits that are in no file.
unsaved-save = Save first…
unsaved-discard = Discard them

## The rule, worked out

explain-alive = Alive. Live neighbours: { $count }
explain-dead = Dead. Live neighbours: { $count }
explain-or = { " or " }
explain-class = They lie as in { $class }.
explain-table = This rule has an answer for each arrangement.
explain-birth = A dead cell with { $counts } is born.
explain-survival = A live cell with { $counts } survives.
explain-otherwise = Any other cell dies, or stays dead.
explain-born = So it will be born.
explain-survives = So it will survive.
explain-dies = So it will die.
explain-stays-dead = So it will stay dead.

## Naming things

still-life = Still life
oscillator = Oscillator, period { $period }
spaceship = Spaceship, { $speed }
unnamed = Not in the library
active = Still active
active-explained = This clump does not repeat yet. Let it burn out, and click on what it leaves.
object-gone = It is gone from the board.
follow-it = Follow it
census-needs-life = A census counts the objects of Life.
census-counting = Counting…
census-again = Count again
census-objects = Objects
census-active = Cells still active
census-hint = Click a row to fly to an example.
collection-progress = Caught: { $caught } of the { $all } commonest objects
collection-caught = { $name }: caught
collection-missing = { $name }: not yet caught
collection-rarer = Rarer kinds caught: { $count }
collection-hint = Click on an object, or take a census, to catch it.
collection-soup = Try a new soup
library-search = Search: gun, p3, Gosper…
library-nothing = No pattern has all of those words.
library-period = { $kind }, period { $period }
library-stamp = Stamp
library-stamp-hint = Lay it on this board
kind-still-life = still life
kind-eater = eater
kind-oscillator = oscillator
kind-spaceship = spaceship
kind-methuselah = methuselah
kind-gun = gun
kind-puffer = puffer
kind-rake = rake
kind-growth = growth
kind-breeder = breeder
kind-machine = machine

## Forks and engines

fork-differences = Cells that differ
fork-only-first = Blue: alive only in the original
fork-only-twin = Red: alive only in the fork
fork-side-by-side = Side by side
fork-overlaid = Overlaid
engines-hint = Each engine runs a copy of this board flat out for a moment. Pick one to carry on with.
engines-racing = Measuring…
engines-again = Measure again
engines-auto = Choose for me

## The garden

plants = Plants
blooms = In bloom
bees = Bees
rabbits = Rabbits
foxes = Foxes
garden-choose = Choose a size, and then what to plant.
garden-fenced = Fenced
garden-usual = Back to the usual numbers
garden-how = How it works
garden-how-plants = Plants are Life's cousins: bare ground with three beside it grows grass, and a crowd of four kills. But none dies of loneliness, and each scatters seed, the more so in bloom and with a bee nearby.
garden-how-animals = Each animal spends one energy a generation. It runs from a hunter, or else heads for the nearest food. With enough energy it splits in two; with none it dies.
garden-how-outside = Now and then a seed blows in or an animal wanders in, but only of a kind that has lived here.
preset-meadow = Meadow
preset-meadow-hint = Plants alone
preset-pollinator = Pollinator
preset-pollinator-hint = Plants and bees
preset-rabbit-run = Rabbit run
preset-rabbit-run-hint = Rabbits with nothing to fear
preset-ecosystem = Ecosystem
preset-ecosystem-hint = A few of everything
preset-food-chain = Food chain
preset-food-chain-hint = Plenty of everything
preset-no-predator = No predator
preset-no-predator-hint = The food chain without foxes
preset-glider = Glider
preset-glider-hint = Life's glider in grass, where it takes root
parameter-sprouts-by-grass = Sprouts near grass
parameter-sprouts-by-bloom = Sprouts near a bloom
parameter-pollination = Boost from a bee
parameter-blooms-after = Blooms after
parameter-blooms-for = Blooms for
parameter-arrives = Arrives
parameter-sees = Sees
parameter-flees = Flees at
parameter-meal = Meal
parameter-digests = Digests for
parameter-splits = Splits at
parameter-starts = Starts with
parameter-grazes = Its meal sets the plant back
doing-arriving = Has just arrived
doing-wandering = Wandering, with no food in sight
doing-seeking = Heading for food
doing-eating = Eating
doing-digesting = Digesting
doing-fleeing = Running from a fox
doing-being-born = Has just been born
animal-energy = Energy { $energy }; splits at { $splits }
animal-digests = Generations until it is hungry: { $generations }

## The lab

do-lab = Lab
do-tour = Tour
collide-right-angle = Right angle
collide-head-on = Head-on
collide-try-all = Try all
collide-axes = Lanes run across, and phases down.
collide-square = Lane { $lane }, phase { $phase }
collide-tried = Tried: { $tried } of { $all }
collide-miss = They miss.
collide-nothing = { $generations } generations after they touch, nothing is left.
collide-leaves = { $generations } generations after they touch: { $objects }.
collide-copy = Copy as RLE
gate-stream = Stream
gate-stream-explained = A gun fires a glider every 30 generations. An eater swallows each, and is itself again.
gate-cancel = Cancel
gate-cancel-explained = Timed just so, two streams destroy each other and leave nothing.
gate-not = NOT
gate-not-explained = While A flows, it cancels the stream that would light the lamp.
gate-and = AND
gate-and-explained = The third gun cancels A, unless B cancels it first. So A reaches the lamp only with B.
gate-warming = Warming up: { $generations } generations
gate-warm = Read after a warm-up of { $generations } generations.
gate-lit = The lamp is lit.
gate-dark = The lamp is dark.
label-input-a = Input A
label-input-b = Input B
label-gun = Gun
label-switch-on = On
label-switch-off = Off
label-eater = Eater
label-lamp = Lamp
label-zero = 0
label-five = 5
label-ten = 10
register-value = The block stands at
register-searching = Trying every pair of gliders on a block…
register-push = Push: add 1
register-pull = Pull: take 1
register-empty = At zero there is nothing to pull.
register-explained = The same four gliders work at any distance.

## The tour

tour-back = Back
tour-next = Next
chapter-three-lines = Three lines
chapter-three-lines-text =
    Every cell looks at its eight neighbours. A dead cell with exactly three alive is born. A live cell with two or three survives. Any other dies, or stays dead. In short: B3/S23.

    John Conway tried many rules before he kept this one, around 1970. He wanted one in which small starts neither plainly die out nor plainly grow for ever, so that the only way to know is to watch.
chapter-three-lines-task = Point at cells and see the rule decide. Then press the right arrow to check it.
chapter-fork = Fork
chapter-fork-text =
    These seven cells are the acorn. They burn for 5,206 generations. Change one, and it is another story altogether.

    The timeline below is not Life run backwards. Many boards lead to the same next one, so the past cannot be worked out from the present. It is kept, and replayed.
chapter-fork-task = Click a cell near the acorn to flip it in a second world. Press Space, then drag the timeline back.
chapter-collect = Collect
chapter-collect-text = A random soup burns down to ash, and the ash is not random. The same few things turn up again and again: some that keep still, some that blink, and some that travel.
chapter-collect-task = When the soup has settled, click on what it left to name it.
chapter-collide = Collide
chapter-collide-text = Gliders carry a little of Life from place to place. Two can meet in just 71 ways. Some leave nothing, and some build things.
chapter-collide-task = Click a square to try that meeting. Can you make a block?
chapter-signal = Signal
chapter-signal-text = A stream of gliders is a wire: on while they come, and off when an eater stands in the way. Streams that cancel make NOT and AND, and any logic can be made of those.
chapter-signal-task = Pick AND, and find the switches that light the lamp.
chapter-remember = Remember
chapter-remember-text =
    A block stays where it is for ever, so its distance can stand for a number. The right gliders destroy it and make another a little further off, or a little nearer.

    There is no end to the plane, and so none to the number.
chapter-remember-task = Push the block out to 3, and pull it back.
chapter-computer = A computer
chapter-computer-text =
    Logic and memory are all that a computer needs. Paul Rendell built this Turing machine from them in 2000.

    Its state picks a row of the table, and the symbol from the tape a column. What is stored there says what to write, which way to move, and the next state. One such step takes 11,040 generations.
chapter-computer-task = Zoom in anywhere. It is all guns, eaters and gliders.
chapter-inside = Inside a cell
chapter-inside-text =
    If Life can compute, it can compute Life. Brice Due's metapixel is a machine 2,048 cells wide that counts its neighbours by spaceship, and lights up or goes dark every 35,328 generations.

    The three lines are all that is running, at every scale.
chapter-inside-task = Slide out, slowly, until you see what these cells are part of.
inside-near = One cell
inside-far = Metapixels
label-tape = Tape
label-stack-control = Stack control
label-detector = Signal detector
label-table = Table
label-state = State
label-symbol = Symbol

## Weaving

do-weave = Weave
tool-pin = Place
tool-pin-hint = Click to place the tile that is picked in the Weave panel
woven = a weave
undecided = Undecided cells
weave-explained = Every cell starts as every tile. The one with the fewest choices becomes one of them, its neighbours lose what no longer fits, and so on.
weave-brushes = Pick one, and click on the weave to place it:
weave-bring-to-life = Open it as a board, and poke it
sample-town = Town
sample-islands = Islands
sample-rooms = Rooms
sample-wires = Wires
sample-hedges = Hedges
sample-still-life = Still life
