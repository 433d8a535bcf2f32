## 菜单

menu-file = 文件
menu-edit = 编辑
menu-run = 运行
menu-view = 视图
menu-explore = 探索
do-new = 新建棋盘…
do-open = 打开…
do-save = 保存…
do-screenshot = 保存图片
do-video = 开始或停止录像
do-quit = 退出
do-undo = 撤销
do-redo = 重做
do-cut = 剪切
do-copy = 复制
do-paste = 粘贴
do-select-all = 全选
do-delete = 擦除选区
do-fill = 随机填充选区
do-rotate = 旋转
do-flip-across = 左右翻转
do-flip-down = 上下翻转
do-clear = 清空棋盘
do-cancel = 放下或关闭
do-play = 播放或暂停
do-step = 前进一代
do-back = 后退一代
do-big-step = 前进一大步
do-reset = 回到起点
do-go-to = 跳到某一代…
do-slower = 减速
do-faster = 加速
do-pause-when-settled = 稳定后暂停
do-history = 开关历史记录
do-palette = 状态调色板
do-rule = 更改规则…
do-engines = 引擎
do-zoom-in = 放大
do-zoom-out = 缩小
do-fit = 显示整个图样
do-follow = 跟随
do-theme = 切换主题
do-plot = 数量曲线
do-minimap = 小地图
do-explainer = 悬停时讲解规则
do-overlay = 隐藏或显示界面
do-language = 切换到 English
do-library = 图样库
do-census = 普查
do-collection = 图鉴
do-garden = 生命花园
do-keys = 快捷键
keys-pan = 平移
keys-pan-how = 右键拖动
keys-zoom = 缩放
keys-zoom-how = 滚轮、双指
keys-tools = 工具或物种
keys-tools-how = 1 到 7

## 工具

tool-look = 查看
tool-look-hint = 拖动以平移；点击一团细胞查看它的名字
tool-draw = 绘制
tool-draw-hint = 绘制细胞；从活细胞起笔则是擦除
tool-erase = 擦除
tool-erase-hint = 擦掉经过的格子
tool-select = 选择
tool-select-hint = 拖出选区；在选区内拖动可移动它
tool-fork = 分叉
tool-fork-hint = 在世界的副本里翻转一个细胞，再让两个世界一起运行
tool-grass = 草
tool-grass-hint = 点击或拖动来种草
tool-bee = 蜜蜂
tool-bee-hint = 蜜蜂靠花蜜为生，还能帮助种子发芽
tool-rabbit = 兔子
tool-rabbit-hint = 兔子吃草，见到狐狸就逃
tool-fox = 狐狸
tool-fox-hint = 狐狸捕食兔子
tool-rock = 石头
tool-rock-hint = 石头上不长植物，动物也过不去
tool-pan = 平移
tool-pan-hint = 拖动以平移；右键随时都可以

## 棋盘数据

sized-grid = { $width }×{ $height } { $kind }
grid-plane = 无限平面
grid-walled-plane = 有墙平面
grid-strip = 有墙长条
grid-tube = 管面
grid-torus = 环面
grid-klein-bottle = 克莱因瓶
grid-cross-surface = 射影平面
grid-sphere = 球面
against-the-background = 显示的是与空白背景不同的细胞。
plane = 无限平面
fenced = 20×20，有围栏
generation = 代数
population = 活细胞数
generations-a-second = 每秒代数
updates-a-second = 每秒细胞更新
updates-hint = 等效速率：休眠区块里的细胞也计算在内
outer-generation = 外层代数
outer-population = 外层活细胞数
outer-edge = 图样已越过 --ring 的边界。不加此选项，场地会自动扩大。
drawn-by = 由 { $adapter } 绘制
plot-point = 第 { $generation } 代，{ $name }：{ $value }
speed = { $rate } 代/秒
flat-out = 全速
timeline = 时间轴
timeline-hint = 第 { $generation } 代
cells = { $count } 格

## 提示

close = 关闭
dismiss = 知道了
cancel = 取消
opening = 正在打开 { $name }…
opening-another = 正在打开…
saving = 正在保存…
saved = 已保存 { $path }
saved-without = 已保存 { $path }，其中未包含：{ $what }。
left-out = 未载入：{ $what }。
cancelled = 已取消。等待回放的操作没有执行。
edits-kept = { $cause }；你的修改已保存在 { $path }
edits-not-kept = { $cause }；你的修改未能保存到文件：{ $why }
advice-memory = 如需更多内存，请用 --memory 启动 toruslife。
advice-smaller = 边长为 { $side } 的环面可以容纳。
advice-torus = 按 Ctrl+N 可新建环面棋盘。
advice-engine = 按 E 选择其他引擎。
too-late-to-save = 已打开另一个棋盘，因此没有保存。
edits-cut-off = 之后各代的 { $count } 处修改已被截去。撤销即可找回。
recording = 正在录像，{ $seconds } 秒。按 V 停止。
copied = 已复制为 RLE。
holding = 点击放下。> 旋转，X 和 Y 翻转，Esc 放弃。
holding-other-rule = 这个图样是为 { $theirs } 写的，而棋盘的规则是 { $ours }。点击放下。
does-not-fit = 它有 { $width }×{ $height } 格，这个环面放不下。
select-first = 请先选择：按 4 后拖动。
zoom-in-to-draw = 放大后才能绘制。
settled = 已暂停：棋盘已经稳定。
distrusted = 棋盘继续由 CPU 运行：{ $cause }
fell-back = 图形设备出了故障。棋盘已从最近的检查点重演，并改由 CPU 继续运行。
interrupted = 图形设备出错，刚才的操作没有完成。已改由 CPU 运行，请再试一次。
settings-set-aside = 设置文件无法读取，已另存为 { $path }。
no-font = 这台电脑上没有中文字体，因此仍显示英文。可以安装 Noto Sans CJK。

## 对话框

untitled = 未命名
new-title = 新建棋盘
new-size = 大小
new-height = 高度
new-memory = 需要 { $memory } 内存。
new-soup = 用随机的汤填满
new-seed = 种子
new-create = 创建
rule = 规则
rule-other = 其他
rule-title = 更改规则
rule-change = 更改
rule-picker = 挑选邻居
states = 状态
state-number = 状态 { $number }
history-needs-two-states = 只有不含 B0 的两状态规则才有历史记录。
rule-has-no-picker = 这条规则没有可供挑选的邻居表。
rule-has-no-letters = 这条规则并非各向同性，所以没有字母。
rule-birth = 诞生条件
rule-survival = 存活条件
moore = 摩尔
hexagonal = 六边形
von-neumann = 冯·诺依曼
go-to-title = 跳到某一代
go-to-hint = 5206、1e6 或 2^30
go-to-too-early = 这个棋盘从第 { $first } 代开始。
go-to-go = 跳转
archive-title = 选择一个图样
open-title = 打开文件
save-title = 保存棋盘
path-hint = 文件名
path-folder = 当前目录：{ $folder }
path-open = 打开
path-save = 保存
path-replace = 替换该文件
would-lose-title = 用更少的内容替换吗？
would-lose-explained = 覆盖 { $path } 会丢失其中的以下内容：{ $what }。
would-lose-rename = 换个名字…
unsaved-title = 保存修改吗？
unsaved-explained = 这个棋盘上有尚未保存的修改。
unsaved-save = 先保存…
unsaved-discard = 放弃修改

## 规则讲解

explain-alive = 活细胞，有 { $count } 个活邻居
explain-dead = 死细胞，有 { $count } 个活邻居
explain-or = { " 或 " }
explain-class = 它们的排列是 { $class }。
explain-table = 这条规则对每一种排列各有规定。
explain-birth = 死细胞有 { $counts } 个活邻居就诞生。
explain-survival = 活细胞有 { $counts } 个活邻居就存活。
explain-otherwise = 其余的细胞死去，或保持死亡。
explain-born = 所以它将诞生。
explain-survives = 所以它将存活。
explain-dies = 所以它将死去。
explain-stays-dead = 所以它仍是死的。

## 识别

still-life = 静物
oscillator = 振荡子，周期 { $period }
spaceship = 飞船，速度 { $speed }
unnamed = 图样库里没有它
active = 仍在变化
active-explained = 这团细胞还没有开始重复。等它烧完，再点击它留下的东西。
object-gone = 它已从棋盘上消失。
follow-it = 跟随它
census-needs-life = 普查只统计生命游戏里的物体。
census-counting = 正在统计…
census-again = 重新统计
census-objects = 物体
census-active = 仍在变化的细胞
census-hint = 点击一行，飞到一个实例。
collection-progress = 最常见的 { $all } 种物体，已收集 { $caught } 种
collection-caught = { $name }：已收集
collection-missing = { $name }：尚未收集
collection-rarer = 另有 { $count } 种更稀有的
collection-hint = 点击一个物体，或做一次普查，就能收集它。
collection-soup = 换一锅汤
library-search = 搜索：gun、p3、Gosper…
library-nothing = 没有图样同时包含这些词。
library-period = { $kind }，周期 { $period }
library-stamp = 盖印
library-stamp-hint = 放到当前棋盘上
kind-still-life = 静物
kind-eater = 吞噬者
kind-oscillator = 振荡子
kind-spaceship = 飞船
kind-methuselah = 长寿图样
kind-gun = 枪
kind-puffer = 喷烟船
kind-rake = 耙
kind-growth = 生长图样
kind-breeder = 繁殖者
kind-machine = 机器

## 分叉与引擎

fork-differences = 不同的细胞
fork-only-first = 蓝色：只在原世界里活着
fork-only-twin = 红色：只在分叉里活着
fork-side-by-side = 并排
fork-overlaid = 叠加
engines-hint = 每个引擎都把这个棋盘的副本全速运行片刻。选一个来继续运行。
engines-racing = 正在测量…
engines-again = 重新测量
engines-auto = 自动选择

## 花园

plants = 植物
blooms = 开花的
bees = 蜜蜂
rabbits = 兔子
foxes = 狐狸
garden-choose = 先选大小，再选要种的园子。
garden-fenced = 围栏
garden-usual = 恢复默认数值
garden-how = 它如何运转
garden-how-plants = 植物是生命游戏的近亲：空地旁有三株植物就长出草，四株挤在周围就枯死。但它们不会因孤单而死，而且都会撒种；开花时撒得更多，有蜜蜂在旁时更是如此。
garden-how-animals = 每只动物每代消耗一点能量。见到天敌就逃，否则走向最近的食物。能量够了就一分为二，耗尽就死去。
garden-how-outside = 偶尔有种子飘来，或有动物闯入，但只限于在这里生活过的物种。
preset-meadow = 草地
preset-meadow-hint = 只有植物
preset-pollinator = 传粉者
preset-pollinator-hint = 植物和蜜蜂
preset-rabbit-run = 兔子乐园
preset-rabbit-run-hint = 无忧无虑的兔子
preset-ecosystem = 生态系统
preset-ecosystem-hint = 每样都有一点
preset-food-chain = 食物链
preset-food-chain-hint = 每样都有很多
preset-no-predator = 没有天敌
preset-no-predator-hint = 没有狐狸的食物链
preset-glider = 滑翔机
preset-glider-hint = 用草种出的滑翔机，它会就地生根
parameter-sprouts-by-grass = 草的撒种率
parameter-sprouts-by-bloom = 花的撒种率
parameter-pollination = 蜜蜂加成倍数
parameter-blooms-after = 几代后开花
parameter-blooms-for = 花期
parameter-arrives = 外来几率
parameter-sees = 视野
parameter-flees = 逃跑距离
parameter-meal = 一餐能量
parameter-digests = 消化代数
parameter-splits = 分裂能量
parameter-starts = 初始能量
parameter-grazes = 进食使植物退回一个阶段
doing-arriving = 刚刚到来
doing-wandering = 看不到食物，正在闲逛
doing-seeking = 正走向食物
doing-eating = 正在进食
doing-digesting = 正在消化
doing-fleeing = 正在躲避狐狸
doing-being-born = 刚刚出生
animal-energy = 能量 { $energy }；到 { $splits } 时分裂
animal-digests = 再过 { $generations } 代才会饿

## 实验室

do-lab = 实验室
do-tour = 导览
collide-right-angle = 直角
collide-head-on = 迎面
collide-try-all = 全部尝试
collide-axes = 横向是航道，纵向是相位。
collide-square = 航道 { $lane }，相位 { $phase }
collide-tried = 已尝试 { $tried } 种，共 { $all } 种
collide-miss = 它们擦肩而过。
collide-nothing = 相撞 { $generations } 代之后，什么也没留下。
collide-leaves = 相撞 { $generations } 代之后留下：{ $objects }。
collide-copy = 复制为 RLE
gate-stream = 滑翔机流
gate-stream-explained = 枪每 30 代射出一架滑翔机。吞噬者吞下每一架，随即复原。
gate-cancel = 抵消
gate-cancel-explained = 时机恰好时，两股滑翔机流互相湮灭，不留痕迹。
gate-not = 非门
gate-not-explained = A 有信号时，会抵消本该点亮灯的那股滑翔机流。
gate-and = 与门
gate-and-explained = 第三把枪会抵消 A，除非它先被 B 抵消。所以只有 B 也开着，A 才能到达灯。
gate-warming = 正在预热：{ $generations } 代
gate-warm = 预热 { $generations } 代之后读取。
gate-lit = 灯亮着。
gate-dark = 灯灭着。
label-input-a = 输入 A
label-input-b = 输入 B
label-gun = 枪
label-switch-on = 开
label-switch-off = 关
label-eater = 吞噬者
label-lamp = 灯
label-zero = 0
label-five = 5
label-ten = 10
register-value = 方块的位置
register-searching = 正在用每一对滑翔机撞击方块…
register-push = 推：加 1
register-pull = 拉：减 1
register-empty = 已经是零，不能再拉。
register-explained = 无论多远，都是同样的四架滑翔机。

## 导览

tour-back = 上一章
tour-next = 下一章
chapter-three-lines = 三条规则
chapter-three-lines-text =
    每个细胞都看着周围八个邻居。死细胞恰有三个活邻居就诞生；活细胞有两个或三个就存活；其余的死去，或保持死亡。简写为 B3/S23。

    1970 年前后，约翰·康威试过许多规则才选定这一条。他希望小小的开局既不会显然消亡，也不会显然无限生长，想知道结局就只能看下去。
chapter-three-lines-task = 把指针移到细胞上，看规则如何裁决。再按右方向键验证。
chapter-fork = 分叉
chapter-fork-text =
    这七个细胞叫作橡子，它们要燃烧 5,206 代。只改动一个，就完全是另一个故事。

    下方的时间轴并不是把生命游戏倒着运行。许多棋盘会通向同一个下一代，所以无法由现在推出过去。过去是被保存下来，再重演的。
chapter-fork-task = 点击橡子附近的一格，在第二个世界里翻转它。按空格键，再把时间轴往回拖。
chapter-collect = 收集
chapter-collect-text = 随机的汤会烧成灰烬，灰烬却并不随机。同样的几种东西反复出现：有的静止，有的闪烁，有的远行。
chapter-collect-task = 等汤稳定下来，点击它留下的东西，看看叫什么。
chapter-collide = 碰撞
chapter-collide-text = 滑翔机把一点点生命从一处带到另一处。两架滑翔机相撞只有 71 种方式：有的什么也不留下，有的能造出东西。
chapter-collide-task = 点击一个方格，试试那种相遇。你能造出一个方块吗？
chapter-signal = 信号
chapter-signal-text = 一股滑翔机流就是一根导线：源源不断是开，被吞噬者挡住是关。互相抵消的滑翔机流能组成非门和与门，而一切逻辑都能由它们搭成。
chapter-signal-task = 选择与门，找出能点亮灯的开关组合。
chapter-remember = 记忆
chapter-remember-text =
    方块会永远留在原地，所以它的距离可以代表一个数。合适的滑翔机会摧毁它，再在稍远或稍近处造出一个新的。

    平面没有尽头，这个数也就没有上限。
chapter-remember-task = 把方块推到 3，再拉回来。
chapter-computer = 一台计算机
chapter-computer-text =
    有了逻辑和记忆，就足以造出计算机。2000 年，保罗·伦德尔用它们造出了这台图灵机。

    机器的状态选出表中的一行，纸带上的符号选出一列。那里存着该写什么、往哪边移动，以及下一个状态。这样的一步需要 11,040 代。
chapter-computer-task = 放大任何一处看看：全都是枪、吞噬者和滑翔机。
chapter-inside = 细胞之内
chapter-inside-text =
    生命游戏既然能计算，就能计算生命游戏本身。布莱斯·杜的元像素是一台宽 2,048 格的机器，它用飞船清点邻居，每 35,328 代决定一次亮或灭。

    无论在哪个尺度上，运行的都只是那三条规则。
chapter-inside-task = 慢慢向外滑，直到看清这些细胞属于什么。
inside-near = 一个细胞
inside-far = 元像素
label-tape = 纸带
label-stack-control = 栈控制器
label-detector = 信号检测器
label-table = 状态表
label-state = 状态
label-symbol = 符号

## 编织

do-weave = 编织
tool-pin = 放置
tool-pin-hint = 点击以放置在“编织”面板里选中的图块
woven = 一幅编织
undecided = 未定的格子
weave-explained = 每个格子起初都可能是任何图块。选择最少的格子先定下来，邻居随之去掉不再匹配的选择，如此往复。
weave-brushes = 选一个图块，再点击画面放置它：
weave-bring-to-life = 作为棋盘打开，戳它一下
sample-town = 小镇
sample-islands = 群岛
sample-rooms = 房间
sample-wires = 电路
sample-hedges = 树篱
sample-still-life = 静物
