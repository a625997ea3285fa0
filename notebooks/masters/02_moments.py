# %% [markdown]
# # 02 · Moments
#
# Lesson 01 shrank a person to their centroid. A few more sums of the same kind say how the pixels
# are spread round it: tall or wide, upright or leaning, even or lopsided. Khan and colleagues
# (2014) compute these **moments** for every frame, and give them to a network that remembers.
#
# - **You will learn** to make a descriptor ignore place, size and angle, how a recurrent network
#   works, how to read an ROC, and how to check a paper's tables.
# - **You need** [lesson 00](00_video_and_silhouettes.ipynb) and [lesson 01](01_trajectories.ipynb).
# - **Time:** about 90 minutes.

# %% tags=["parameters"]
DATASET = "studio-pairs"  # or "ut-interaction", "weizmann", or the path of a folder of videos

# %%
import harkit
from harkit.widgets.explorers.choosing import example

clips = harkit.load(DATASET).sample(60)
clip = example(clips[::-1], "handshake", "bend")
harkit.show(clip, **harkit.method("moments").panels(clip), autoplay=True)

# %% [markdown]
# The ellipse is six moments, drawn. Everyone in the frame counts as one shape, so it shrinks as two
# people meet. The paper's own videos are private; the studio (synthetic) acts out its six actions.

# %%
print(clips, "\nActions:", ", ".join(clips.labels))

# %% [markdown]
# ## 1. Sums over a shape
#
# A **raw moment** adds up a power of $x$ times a power of $y$ over the silhouette:
#
# $$M_{pq} = \sum_x \sum_y x^p\, y^q\, S(x, y)$$
#
# Its *order* is $p + q$. $M_{00}$ is the area, and the centroid is
# $(\bar x, \bar y) = (M_{10}, M_{01}) / M_{00}$. Measuring from the centroid instead of the corner
# gives the **central moments**:
#
# $$\mu_{pq} = \sum_x \sum_y (x - \bar x)^p\, (y - \bar y)^q\, S(x, y)$$

# %%
import numpy as np

from harkit.plots.style import pictures

toy = np.zeros((12, 12), bool)
toy[1:11, 3:5] = toy[3, 5:10] = True  # a figure that points to the right
y, x = np.mgrid[:12, :12]
dx, dy = x - x[toy].mean(), y - y[toy].mean()

# %%
summands = {rf"$\mu_{{{p}{q}}}$": dx**p * dy**q * toy for p, q in [(2, 0), (0, 2), (1, 1), (3, 0)]}
titled = {f"{name} = {each.sum():.0f}": each for name, each in summands.items()}
pictures({"silhouette": toy * 1.0} | titled, "Each moment is a picture's sum", colours="signed")

# %% [markdown]
# Orange pixels add and blue ones subtract. $\mu_{20}$ and $\mu_{02}$ measure width and height,
# $\mu_{11}$ a lean, and $\mu_{30}$ which side something sticks out on. High powers listen to the
# farthest pixels: the fingertip, or a stray speck.
#
# The sum separates into rows and columns, so two matrix products give all the moments of many
# frames at once.

# %%
from harkit.vision import moments

powers = np.vander(np.arange(12), 4, increasing=True)  # a column each for 1, x, x², x³
print(powers.T @ toy.T @ powers)  # M[p, q]
raw = moments.raw_moments(harkit.silhouettes(clip))
print("and for a whole clip:", raw.shape)

# %% [markdown]
# ## 2. The equivalent ellipse
#
# Divided by the area, the second-order moments are the covariance matrix of the pixels. It gives an
# ellipse, like the Kalman filter's. Its eigenvalues $\lambda_1 \ge \lambda_2$ are the variances
# along the long and the short axis. The **orientation** $\theta$ is the long axis's angle from the
# horizontal, and the **eccentricity** $e$ runs from 0 for a circle to 1 for a line:
#
# $$\theta = \tfrac12 \operatorname{atan2}(2\mu_{11},\ \mu_{20} - \mu_{02}) \qquad
#   e = \sqrt{1 - \lambda_2 / \lambda_1}$$
#
# The paper removes the background in two ways, both from lesson 00: subtracting an empty frame,
# and the XOR of successive frames.

# %%
from harkit.widgets.explorers import moments as explore

explore.ellipse(clips, clip=clip)

# %% [markdown]
# **Try it**
#
# 1. Find a frame at which the eccentricity dips. What does the tilt do just then?
# 2. Switch to *empty frame*, which uses the first frame. Was it empty?
# 3. Switch to *xor*. What is the ellipse describing now?
#
# <details><summary>What you should see</summary>
#
# A nearly round shape has no direction, so its tilt can jump from lying to upright within a few
# frames. Anyone in the first frame leaves a ghost, and the ellipse takes it in. XOR gives thin
# edges and scattered specks, and a few specks far away outweigh the person.
#
# </details>
#
# ## 3. Moments that do not care
#
# A wave is a wave wherever the waver stands. Central moments already ignore *place*. Now enlarge
# the shape $s$ times: there are $s^2$ times as many pixels, each $s$ times as far out, so
# $\mu_{pq}$ grows by $s^{2+p+q}$. Dividing by the right power of the area cancels *size*:
#
# $$\eta_{pq} = \mu_{pq} \big/ \mu_{00}^{\,1 + (p+q)/2}$$
#
# A number that ignores a change is an **invariant**. Hu (1962) combined these into seven that also
# ignore *rotation*, and Flusser added an eighth. The first is $\eta_{20} + \eta_{02}$, the spread
# in all directions together.

# %%
from harkit.widgets.source import source

source(moments.hu_invariants)

# %%
explore.invariance(clips, clip=clip)

# %% [markdown]
# **Try it**
#
# 1. Move, then scale, then rotate. Predict each time which bars will rise.
# 2. Mirror the shape. Which family tells left from right, though no rotation disturbs it?
# 3. Rotate by 90°, so that the person lies down. Is ignoring rotation always what you want?
#
# <details><summary>What you should see</summary>
#
# Each family survives one more change than the one before, apart from a trace due to the pixel
# grid. A mirror negates the last two invariants. To Hu's moments, standing and lying are the same,
# so a fall detector should not rely on them. Every invariance throws something away.
#
# </details>
#
# ## 4. Check the paper's tables
#
# The paper prints the moments of one frame of clapping. Its Table 2 has the area and the central
# moments, and Table 4 should follow from them by the formula for $\eta$. Does it?

# %%
import pandas as pd

area = 1.75e3
p, q = np.array([1, 2, 0, 2, 1, 3, 0]), np.array([1, 0, 2, 1, 2, 0, 3])
table_2 = np.array([-8.96e5, 2.25e6, 1.15e7, 9.36e6, 9.23e7, -3.76e7, -5.31e8])
table_4 = np.array([-0.291, 0.733, 3.74, 3.04, 30.0, -12.2, -173])

# %%
eta = table_2 / area ** (1 + (p + q) / 2)
columns = {"order": p + q, "Table 4": table_4, "ours": eta, "ratio": table_4 / eta}
pd.DataFrame(columns, index=[f"η{name}" for name in moments.SHAPE_TERMS]).round(3)

# %% [markdown]
# **Try it**
#
# 1. Which rows disagree? Compare their ratio with the area.
# 2. Change the exponent in the cell until every ratio is nearly 1. What did the authors' program
#    do?
# 3. If the person came twice as near, what would happen to those "scale invariants"?
#
# <details><summary>What you should see</summary>
#
# The third-order rows are too large by $\sqrt{1750} \approx 41.8$. The program divided them by
# $\mu_{00}^2$ where the paper's own equation 7 says $\mu_{00}^{2.5}$, just what integer division of
# 3 by 2 would do. They grow in proportion to the person, so they would double.
#
# </details>
#
# Table 5 has the rotation invariants. Give Table 4, slip and all, to the right formulas.

# %%
printed = np.zeros((4, 4))
printed[p, q] = table_4
table_5 = np.array([4.47, 9.37, 4.35e4, 2.91e4, 1.02e9, 8.91e4, -2.05e8, 7.61e2])
hu = moments.hu_invariants(printed)
columns = {"Table 5": table_5, "ours": hu, "ratio": table_5 / hu}
pd.DataFrame(columns, index=range(1, 9)).map("{:.3g}".format)

# %% [markdown]
# Six agree, so the error was carried forward. The last two have the opposite sign, which you saw a
# mirror cause: the program probably exchanged $x$ and $y$. The paper's equations 5 and 8 are also
# misprinted, with wrong signs and indices. Both of our presets use the right formulas.
#
# ## 5. A network that remembers
#
# One frame of a handshake can look like one frame of a hug. So the paper uses a **Jordan network**,
# which gets the frame's features $\mathbf f_t$ and also its own last output $\mathbf y_{t-1}$, a
# score for each action:
#
# $$\mathbf h_t = \sigma(W\mathbf f_t + U\mathbf y_{t-1} + \mathbf b_1) \qquad
#   \mathbf y_t = \sigma(V\mathbf h_t + \mathbf b_2) \qquad \sigma(a) = \frac1{1 + e^{-a}}$$
#
# The matrices $W$, $U$, $V$ and the vectors $\mathbf b_1$, $\mathbf b_2$ are the learnt
# **weights**. Each number in $\mathbf h$ is a **hidden unit**: a weighted sum, squashed to between
# 0 and 1 by the **sigmoid** $\sigma(a)$, which has nothing to do with a standard deviation. A
# network with such a loop is called *recurrent*.
#
# Here is the idea with one unit. The evidence is a single flash, and the feedback holds on to it.

# %%
from harkit.models.backpropagation import sigmoid
from harkit.plots.curves import lines

flash, outputs = 1.0 * (np.arange(25) == 8), {"feedback on": [0], "feedback off": [0]}
for weight, answers in zip((8, 0), outputs.values(), strict=True):
    for evidence in flash[1:]:
        answers.append(sigmoid(8 * evidence + weight * answers[-1] - 4))
lines(outputs, dots={"evidence": flash}, title="One unit's memory", xlabel="Frame", ylabel="Output")

# %% [markdown]
# Training nudges the weights downhill on the **loss**, the squared error between $\mathbf y_t$ and
# the right answer. The **learning rate** is the size of a nudge, and lesson 03 looks closer at how
# it is done. An **epoch** is one pass over the training frames. We train both presets, leaving each
# actor out in turn.

# %%
paper = harkit.evaluate(harkit.method("moments", "paper"), clips)
improved = harkit.evaluate(harkit.method("moments"), clips)
networks = {each.preset: each.evidence.model.classifier_[-1] for each in (paper, improved)}
losses = {preset: network.loss_curve_ for preset, network in networks.items()}
lines(losses, title="Training, in the first fold", xlabel="Epoch", ylabel="Loss")

# %% [markdown]
# With the paper's learning rate, the loss has hardly begun to fall when our limit of 100 epochs
# stops it. `improved` uses **Adam**, which gives every weight a step size of its own. Now watch the
# `improved` network on people whom it has not seen.

# %%
unseen = clips[clips.splits("actor")[0][1]]
explore.network(improved.evidence.model, unseen, clip=example(unseen, clip.label))

# %% [markdown]
# **Try it**
#
# 1. Try several clips. Is the network unsure in parts of a clip, or about whole actions?
# 2. Switch the feedback off. Which outputs become less sure? Does the answer change?
# 3. Look for a clip that it gets wrong. Is the network at fault, or the silhouette?
#
# <details><summary>What you should see</summary>
#
# It wavers a little as an action ends, but far more over actions that differ only in the arms, such
# as clapping and waving. Without feedback every frame is treated as a first frame, yet little
# changes, because the features of `improved` already summarise a second of movement. And a
# silhouette that has lost a shirt is a shape that the network was never taught.
#
# </details>
#
# The trainer draws the loss as it falls. In training the last answer is nearly always right, so a
# network can learn just to repeat itself, mistakes included. `improved` therefore *scrambles* the
# feedback in half of the training frames. How much does that matter here? Compare its bar in
# section 9, where the features are still poor.

# %%
from harkit.widgets.trainer import Trainer

Trainer(clips, "moments")

# %% [markdown]
# ## 6. Frames, medial frames and the ROC
#
# The paper scores *frames*, and then only the **medial** ones, leaving out each clip's beginning
# and end. It does not say how many, but its confusion matrices imply the middle 40%. harkit calls
# each vector that it classifies a **row**; here, a row is a frame.

# %%
print(*improved.conditions, sep="\n")
for result in (paper, improved):
    print(f"\n{result.title}\n  clips: ", result.headline)
    print("  all:   ", result.by_row().headline)
    print("  medial:", result.by_row(middle=0.4).headline)

# %% [markdown]
# Keeping to the medial frames helps most where a clip begins before its action or runs on after it;
# section 8 has such data. Frames of one clip are alike, so the intervals for them are too narrow.
# And a live camera cannot know which frames will turn out to be medial.
#
# Accuracy asks only which output is largest. An alarm instead *accepts* any output above a
# threshold. The **receiver operating characteristic** (ROC) lowers that threshold, and plots the
# share of true claims accepted against the share of false ones. The area under it is the chance
# that a true claim outscores a false one. As in the paper, the horizontal axis is logarithmic,
# which bends the diagonal of guessing into a curve.

# %%
from harkit.plots.curves import roc_curves

roc_curves(paper, improved, medial=0.4)

# %% [markdown]
# The paper also plots time against the number of frames, and finds it almost flat. Each frame needs
# its own silhouette, so ours is a rising line. A flat one suggests that a fixed cost, such as
# starting up, hid the rest.

# %%
from harkit.evaluation.timing import tt1s

model, milliseconds = improved.evidence.model, pd.Series(dtype=float)
for count in (50, 100, 200, 300):
    looped = harkit.Clip.from_frames(clip.frames[np.arange(count) % clip.length])
    milliseconds[count] = 1000 * tt1s(model, [looped] * 3) * looped.seconds
axis_names = {"xlabel": "Length of the clip (frames)", "ylabel": "Time (ms)"}
lines({"improved": milliseconds}, title="Time to a label, on this computer", ylim=0, **axis_names)

# %% [markdown]
# ## 7. Retrieval
#
# The paper's stated purpose is search: given a clip, find others like it. That needs no labels. We
# summarise a clip by the mean and the standard deviation of each feature, and rank other people's
# clips by distance. **Precision at $k$** is the share of the first $k$ that show the same action.

# %%
explore.retrieval(clips, clip=clip)

# %%
from harkit.evaluation.retrieval import Library

libraries = {name: Library(harkit.method("moments", name), clips) for name in ("paper", "improved")}
precision = {name: library.precision(8) for name, library in libraries.items()}
lines(precision, title=f"Retrieval on {clips.title}", xlabel="k", ylabel="Precision", ylim=(0, 1))

# %% [markdown]
# **Try it**
#
# 1. Switch the descriptor to *paper*, and ask for ten answers. What do the wrong answers share with
#    the query?
# 2. Why must precision fall once $k$ is large enough?
#
# <details><summary>What you should see</summary>
#
# Raw moments record where the pixels are, so a clip can match by place or by the amount of movement
# alone. Other people's clips hold only so many right answers, and after those all are wrong.
#
# </details>
#
# ## 8. The paper's figures beside ours
#
# These results are stored, and were measured on real video. Nobody can repeat the paper's own rows,
# because its clips were never published.

# %%
from harkit.evaluation import stored
from harkit.plots.tables import by_data

by_data(stored.table("moments"))

# %% [markdown]
# Our `paper` preset scores far below the paper, on other data and with gaps that we had to fill
# (below). Stopping early is part of the reason, but thirty times the epochs closes little of the
# gap. More is lost before the network: XOR's specks swamp the moments, and raw moments record where
# people stood, which a stranger does not repeat.
#
# UT-Interaction, where two people shake hands, hug or fight, is the nearest public set to the
# paper's, and no setting was chosen on it. There `improved` finds the medial frames much easier,
# because the blow or the embrace takes up only part of a clip. It fails mostly on punches. Note too
# that on Weizmann it does as well without feedback: its features remember for it.
#
# The paper leaves these things unsaid:
#
# | Left open | Our choice for `paper` |
# |---|---|
# | Which background removal gave its figures | XOR, since these clips have no empty frame |
# | How to scale inputs that span twenty orders of magnitude | standardise each, as in lesson 01 |
# | The number of hidden units | 48 |
# | How long "until the error stops falling" is | at most 100 epochs |
# | Whether the tested people were also in training | only under `holdout`, a random split |
#
# ## 9. From `paper` to `improved`
#
# The moments and the network stay. We chose these changes by their scores on Weizmann and the
# studio, so the bars are *development* scores, and flatter a little. The moments of the moving
# pixels add no clip here, but they get more frames right, and they need no background model.

# %%
from harkit.plots.results import ladder

ladder("moments")

# %% [markdown]
# The last bar keeps nothing but the centroid's velocity and its swing, so the gap above it is what
# the shape's moments are worth.
#
# ## Quiz
#
# **1.** A silhouette is its own mirror image, left to right. Which central moments must be zero?
#
# <details><summary>Answer</summary>
#
# All that have an odd power of $x$, such as $\mu_{11}$, $\mu_{12}$ and $\mu_{30}$: each pixel
# cancels its twin.
#
# </details>
#
# **2.** A person comes twice as near. By what factors do $\mu_{00}$, $\mu_{20}$ and $\eta_{20}$
# grow?
#
# <details><summary>Answer</summary>
#
# By 4, by 16, and not at all.
#
# </details>
#
# **3.** A silhouette of 500 pixels has a standard deviation of 5 pixels in $x$. One stray pixel
# appears 100 pixels to its right. Roughly what happens to $\mu_{20}$?
#
# <details><summary>Answer</summary>
#
# It was $500 \times 5^2 = 12\,500$, and gains about $100^2 = 10\,000$. One pixel nearly doubles it.
#
# </details>
#
# ## What to remember
#
# - Moments describe a shape by sums: area, centroid, spread, then lopsidedness.
# - Invariance is built in steps, and each step discards something. Choose what to discard.
# - Far pixels dominate, so moments are only as good as the silhouette.
# - Feedback gives a network memory, and also lets it repeat its mistakes.
# - A paper's tables can be checked against each other. Ask too what was counted: clips or frames.
#
# **Practise:** [assignment 02](assignments/02_moments.ipynb) ·
# **Next:** [03 · Contour history images](03_contour_history.ipynb)
