# %% [markdown]
# # 04 · Gradient histograms and kernel discriminants
#
# The last three methods stood on a silhouette. Raju, Sharma and Devender
# ([2021](https://doi.org/10.17577/IJERTCONV9IS02001)) do without: they count the edges in each part
# of a frame, squeeze thousands of counts into a handful of numbers, and classify every frame by
# itself. They call the descriptor LHOG, for *Laplacian histogram of oriented gradients*. We shall
# check both halves of that name.
#
# - **You will learn** image gradients, block histograms, and how PCA, LDA and KDA differ.
# - **You need** [lesson 00](00_video_and_silhouettes.ipynb) and [lesson 01](01_trajectories.ipynb).
# - **Time:** about 60 minutes.

# %% tags=["parameters"]
DATASET = "studio-views"  # or "ixmas", "weizmann", or the path of a folder of videos

# %%
import harkit
from harkit.widgets.explorers.choosing import example

everything = harkit.load(DATASET)
clip = example(everything, "kick", "jack")
harkit.show(clip, **harkit.method("lhog", "paper", step=1).panels(clip), autoplay=True)

# %% [markdown]
# The paper uses IXMAS, in which five cameras film three **takes** of each action. The studio has a
# synthetic stand-in. Like the paper we use one camera at a time, and to save time we keep every
# other action of a long list.

# %%
actions = everything.labels[:: 2 if len(everything.labels) > 10 else 1]
clips = everything.select(view=clip.view) if clip.view else everything
clips = clips.select(label=[label for label in clips.labels if label in actions]).sample(90)
clip = example(clips, "punch", "jack")
print(clips, "\nActions:", ", ".join(clips.labels))

# %% [markdown]
# ## 1. Edges are differences
#
# Start with one line of pixels, which crosses a bright arm in front of a dark wall. Subtract from
# each pixel its left neighbour, and the flat stretches vanish. Only the edges are left, whatever
# the overall brightness. Do it twice and you have the *second* difference, which marks where a
# slope begins and ends. The paper's $L$ drops the sign after each step.

# %%
import numpy as np

from harkit.plots.style import subplots

line = np.array([2, 2, 2, 2, 4, 6, 8, 8, 8, 8, 6, 4, 2, 2, 2, 2])
first = np.diff(line, prepend=line[0])
steps = {
    "A line of pixels": line,
    "First difference": first,
    "Second difference": np.diff(first, prepend=0),
    "The paper's L": abs(np.diff(abs(first), prepend=0)),
}
figure, row = subplots(1, 4, size=(9, 2.3), sharey=True)
for axes, (title, values) in zip(row, steps.items(), strict=True):
    axes.stem(values, basefmt="grey")
    axes.set(title=title, xlabel="x (pixels)")
row[0].set_ylabel("Grey levels")
figure

# %% [markdown]
# A picture has a difference across and a difference down. Together they are an arrow, the
# **gradient**, which points uphill in brightness and has a magnitude and a direction:
#
# $$G_x = I(x, y) - I(x - 1, y) \qquad G_y = I(x, y) - I(x, y - 1)$$
#
# $$G = \sqrt{G_x^2 + G_y^2} \qquad \theta = \operatorname{atan2}(G_y, G_x)$$
#
# The paper then treats $G$ as a picture, does the same again, and calls the magnitude $L$, for
# Laplacian. The true **Laplacian** is the second difference across plus the second difference down.

# %%
from harkit.vision import gradients
from harkit.widgets.source import source

source(gradients.gradient, gradients.second_order)

# %%
from harkit.widgets.explorers import lhog as explore

explore.gradients(clips, clip=clip)

# %% [markdown]
# **Try it**
#
# 1. Pause while an arm is level. Does it show in $G_x$ or in $G_y$? Which shows the legs?
# 2. Compare the paper's $L$ with the true Laplacian across one edge. What does the Laplacian have
#    that $L$ lacks?
# 3. Add noise. In which panels does the person disappear first?
#
# <details><summary>What you should see</summary>
#
# An edge shows in the difference taken *across* it: a level arm in $G_y$, legs in $G_x$. The
# Laplacian has a sign, and crosses zero at the edge itself, whereas $L$ is never negative. Each
# difference amplifies noise, so the Laplacian drowns long before $G_x$ does. $L$ lasts better, but
# its outline breaks up sooner than that of $G$.
#
# </details>
#
# Is $L$ at least the *size* of the Laplacian? Try a saddle, which curves up along $x$ exactly as
# much as it curves down along $y$.

# %%
y, x = np.mgrid[:41, :41]
saddle = (x**2 - y**2)[None]
print("Laplacian:", gradients.laplacian(saddle)[0, 30, 30])
print("L:        ", gradients.second_order(saddle).magnitude[0, 30, 30].round(1))

# %% [markdown]
# They are different operators. $L$ is a usable edge detector with the wrong name.
#
# ## 2. Histograms forget where, and blocks remember a little
#
# If the pixels of $L$ were the descriptor, a step to the left would change every number in it. A
# histogram has the opposite fault: it cannot tell a raised arm from a raised leg. The compromise is
# to cut the picture into blocks $R_1, \dots, R_N$, count in each how often $L$ takes each grey
# level $g$, and put the histograms end to end:
#
# $$h_n(g) = \frac{1}{|R_n|} \sum_{(x, y) \in R_n} \big[\, L(x, y) = g \,\big]$$

# %%
L = gradients.second_order(clip.grey).magnitude
histograms = gradients.level_histograms(L, blocks=4)
print("frames, blocks down, blocks across, levels:", histograms.shape)
print(f"{histograms[0].size} numbers a frame, and {(histograms == 0).mean():.0%} of them are zero")

# %% [markdown]
# There is no $\theta$ in that formula, so nothing in it is *oriented*. The well-known HOG of Dalal
# and Triggs (2005) sorts the pixels by $\theta$ instead, and lets each vote with its magnitude $G$.
# Opposite directions share a bin, so that a dark arm on a pale wall counts like a pale arm on a
# dark one: an **orientation** runs from 0° to 180°. This explorer does either.

# %%
explore.block_histogram(clips, clip=clip)

# %% [markdown]
# **Try it**
#
# 1. Click a block of plain wall, and then one that an arm passes through. Where in the histogram is
#    the arm?
# 2. Switch to orientations, click a block that holds a leg or an arm, and play. Can you read the
#    limb's angle from the bars?
# 3. Set *Look at* to *motion*, the difference of two frames. What has happened to the scene, and to
#    the clothes?
#
# <details><summary>What you should see</summary>
#
# Most pixels have $L$ near 0, and the arm is a thin tail whose length depends on the contrast of
# the sleeve. The tallest orientation bar lies at right angles to the limb, so an upright leg votes
# for 0°. In the difference of two frames, everything that keeps still is gone.
#
# </details>
#
# ## 3. Three ways to shrink a descriptor
#
# Which directions among those thousands are worth keeping? **Principal component analysis** (PCA)
# keeps those in which the rows vary most, and never looks at a label. **Linear discriminant
# analysis** (LDA) wants the actions far apart and each of them tight. Take a direction
# $\mathbf w$. Let $\mathbf w^\top S_B\, \mathbf w$ be the variance along it of the actions' means,
# and $\mathbf w^\top S_W\, \mathbf w$ that of the rows round their own action's mean. The matrices
# are the **scatter** *between* and *within* the actions. LDA maximises
#
# $$J(\mathbf w) = \frac{\mathbf w^\top S_B\, \mathbf w}{\mathbf w^\top S_W\, \mathbf w}$$
#
# The means of $C$ actions span only $C - 1$ directions, so that is how many numbers are left.
#
# No straight direction parts a ring from its middle. **Kernel discriminant analysis** (KDA) first
# replaces each row $\mathbf a$ by its similarities to some training rows $\mathbf b$, the
# *landmarks*,
#
# $$k(\mathbf a, \mathbf b) = \exp\left(-\|\mathbf a - \mathbf b\|^2 / \sigma^2\right),$$
#
# and does LDA on those. The **width** $\sigma$ says how near counts as similar. The function $k$ is
# the Gaussian **kernel**. Its control measures $\sigma$ in *spreads*, the typical distance of a row
# from the mean row.

# %%
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA

from harkit.models.kda import KernelDiscriminantAnalysis as KDA

points, ring = make_circles(300, noise=0.08, factor=0.4, random_state=0)
figure, row = subplots(1, 4, size=(9, 2.5))
for kind in (0, 1):
    row[0].scatter(*points[ring == kind].T, s=6)
row[0].set(title="Two actions", xlabel="Feature 1", ylabel="Feature 2")
models = {"PCA": PCA(1), "LDA": LDA(), "KDA": KDA()}
for axes, (name, model) in zip(row[1:], models.items(), strict=True):
    projected = model.fit_transform(points, ring)[:, 0]
    axes.hist([projected[ring == 0], projected[ring == 1]], bins=20, stacked=True)
    axes.set(title=name, xlabel="Projection", ylabel="Points")
figure

# %% [markdown]
# Comparing every row with every other would fill the memory, so ours keeps a few hundred landmarks.
# It also adds a little to $S_W$, the **regularisation** or *ridge*. Otherwise some direction in
# which the training rows happen not to vary would win with an infinite $J$.

# %%
source(KDA.fit_transform)

# %% [markdown]
# Now real descriptors: orientation histograms of three actions. All three projections are fitted on
# some actors (dots), and then applied to others (rings).

# %%
hog = harkit.method("lhog", "paper", subject="person", histogram="orientations")
explore.projections(clips, hog)

# %% [markdown]
# **Try it**
#
# 1. Which picture looks best if you ignore the rings? Do the rings agree?
# 2. Narrow the kernel as far as it goes. Where do the dots go, and where do the rings?
# 3. Widen it as far as it goes, and then lower the regularisation. What does KDA come to resemble?
#
# <details><summary>What you should see</summary>
#
# LDA and KDA part the dots far more cleanly than the rings. With a narrow kernel a row is similar
# only to itself, so landmarks are placed perfectly and all the rings collapse onto one spot. That
# is **overfitting**, and no picture of training data alone can reveal it. A very wide Gaussian is
# almost flat, and gives LDA again.
#
# </details>
#
# ## 4. Train it
#
# A support vector machine (SVM) classifies what KDA leaves. The paper trains on two takes and tests
# on the third, in rotation, and scores single frames. So the same people, in the same clothes and
# the same room, are on both sides. We run that, and then keep each tested actor out of training.
# `by_row` counts rows, here single frames, and not clips.

# %%
paper = harkit.method("lhog", "paper")
try:
    familiar = harkit.evaluate(paper, clips, "take")
except harkit.HarkitError:  # this data set has no takes to rotate
    familiar = harkit.evaluate(paper, clips, "holdout")
familiar.by_row()

# %%
strangers = harkit.evaluate(paper, clips, "actor")
strangers.by_row()

# %% [markdown]
# Any gap between the two is what knowing the people is worth. There may be none: the studio's
# actors stand and face differently in every take, which troubles this descriptor as much as a
# stranger does.
#
# The paper reports five measures for each action. *Recall* is the share of its frames that were
# found, *precision* the share of claims for it that were right, and the *F-score* their harmonic
# mean. The last two columns add nothing: they are one minus the first two.

# %%
from harkit.evaluation.metrics import five_measures

five_measures(familiar.by_row().confusion).rename_axis(None).round(2)

# %%
from harkit.widgets.trainer import Trainer

Trainer(clips, paper)

# %% [markdown]
# **Try it**
#
# 1. Press **Train**, which scores whole clips. Then choose the linear kernel, which makes KDA into
#    LDA, and train again. Do the intervals overlap?
# 2. Go back to the Gaussian. Look at the *person* and not the *frame*, and then count orientations
#    too. Which two actions are still confused most?
#
# <details><summary>What you should see</summary>
#
# On the studio the intervals overlap, and it is the plain linear kernel that comes out ahead.
# Cropping helps, and so do orientations. Sitting down is still taken for getting up, and the next
# section shows why.
#
# </details>
#
# ## 5. The rivals
#
# The paper compares itself with two other descriptors. A **motion history image** (`mhi`) is 1
# where a pixel has just changed and fades over a duration of $D$ frames, so that one picture holds
# a whole movement:
#
# $$H_t = \max\big(\,[\,|I_t - I_{t-1}| > \tau\,],\; H_{t-1} - 1/D,\; 0\big)$$
#
# We shrink it by PCA and ask its nearest neighbours. The *distance-mean histogram* (`dmh`) gets
# only a sentence there, so ours is an interpretation: even out the light, take orientation
# histograms, note how far each lies from their mean over a second, and let a *random forest*, a
# crowd of decision trees, vote.

# %%
from harkit.widgets.explorer import Explorer

Explorer(harkit.method("mhi").stages, clips, clip=clip)

# %% [markdown]
# **Try it**
#
# 1. Choose a clip of sitting down, and then one of getting up. Could you tell them apart in one
#    frame? In one history image?
# 2. Lengthen the duration on a repeated action. What is lost?
#
# <details><summary>What you should see</summary>
#
# The two share their poses, so no method that sees one frame can part them. Their histories fade in
# opposite directions. A movement that retraces its path overwrites its own history.
#
# </details>
#
# ## 6. The paper's figures beside ours
#
# These results are stored. Every method sees whole frames here, and frames are what is counted. The
# paper numbers its views from 1, so view 2, its best, is `cam1`. We have no IXMAS video, so **we
# have not reproduced the paper's table**. If you have it, `harkit reproduce lhog mhi dmh` fills in
# those lines.

# %%
import pandas as pd

from harkit.evaluation import stored
from harkit.plots.tables import by_data

table = stored.table("lhog", ["experiment"])
ours = {"lhog": table.rename(columns={"Ours: paper": "Ours"})}
for name in ("mhi", "dmh"):  # a rival has only the one preset
    ours[name] = stored.table(name, ["experiment"]).rename(columns={"Ours: improved": "Ours"})
frames = pd.concat(ours, join="inner").droplevel(1).reset_index(names="Method")
by_data(frames[~frames.Experiment.str.contains("Clips|view [1345]")])

# %% [markdown]
# On our data the paper's ranking is reversed: both rivals beat LHOG, and the kernel adds next to
# nothing to LDA. The rivals look at several frames, and so see movement. LHOG sees one, in which
# most blocks are scenery and the rest depend on the contrast of the clothes. No projection can
# recover what a descriptor has not recorded. Other data cannot refute the paper, however.
#
# Read the paper's own figures with care:
#
# - Over five views it reports 79.04%, against 61.85% for MHI, 62.91% for DMH and 72.06% for "LDA".
#   That last is another paper's whole method, not LHOG with LDA as in our table.
# - Every recall that it gives for view 1 is above 87%, yet its *best* view scores 82%. With equally
#   many test frames for each action, accuracy is the mean recall, so both cannot be right.
# - It calls misclassified frames "true negatives". They are false negatives of their own action,
#   and false positives of another.
# - It leaves open the blocks, the rounding of $L$, the kernel and the regularisation. We use 4 by 4
#   blocks of 256 levels in every fifth frame, and a Gaussian.
#
# The paper says that IXMAS tests independence of the view, but never changes camera between
# training and testing. Here we do. View 5 looks down from the ceiling.

# %%
across = table[table.Experiment.str.contains("Clips")]
by_data(across.drop(columns=["The paper", "Protocol"]))

# %% [markdown]
# A block histogram records where things are *in the picture*. The `improved` preset loses a little
# to another camera at the side, from which down is still down. From above, it is near guessing.
#
# ## 7. From `paper` to `improved`
#
# Both orders of gradient, the blocks, KDA and the SVM all stay. The histograms now count
# orientations, and look at the difference of two frames, in a box that follows the moving
# pixels. The box is sized by their spread, so distance does not matter, and it needs no
# silhouette.

# %%
improved = harkit.method("lhog")
Explorer(improved.stages, clips, clip=clip, subject="motion, facing right", step=2)

# %% [markdown]
# Whoever travels or leans to the left is mirrored, so that one example teaches both directions. A
# row then holds the mean and the deviation of each bin over a second, and the box's speed.
#
# We chose the changes by their scores on Weizmann and the studio, so the bars are *development*
# scores. The last bar swaps the histograms for each block's mean brightness.

# %%
from harkit.plots.results import ladder

ladder("lhog")

# %% [markdown]
# Counting orientations, as the name promised, gains most. The last bar is humbling: once the box
# follows the motion, plain block means do nearly as well, and Weizmann is too small to tell them
# from the histograms. CASIA and UT-Interaction are the fairer test, since we fixed every setting
# before scoring them.

# %%
by_data(stored.table("lhog", ["common"]))

# %% [markdown]
# A total can hide a weak action, so here is CASIA's recall for each, beside the rivals cropped to
# the person. Last comes `improved` on this lesson's clips.

# %%
stored.recalls(["lhog", "mhi", "dmh"], "casia")

# %%
harkit.show(harkit.evaluate(improved, clips))

# %% [markdown]
# ## Quiz
#
# **1.** A lamp adds 20 grey levels to every pixel. What happens to the paper's descriptor? And if
# it doubles every pixel?
#
# <details><summary>Answer</summary>
#
# Adding changes nothing, because differences cancel it. Doubling doubles $L$, and moves the counts
# to other bins. Orientations would stay where they were.
#
# </details>
#
# **2.** How many numbers does KDA leave for twelve actions? Would more landmarks give more?
#
# <details><summary>Answer</summary>
#
# Eleven, however many landmarks there are: twelve means span eleven directions.
#
# </details>
#
# **3.** A friend fits KDA to all the clips, and then cross-validates the SVM by actor. What is
# wrong?
#
# <details><summary>Answer</summary>
#
# KDA uses labels, so it has already moved each test row to its action's cluster. Everything that is
# fitted must be fitted inside the fold.
#
# </details>
#
# **4.** Which actions can `improved` never recognise?
#
# <details><summary>Answer</summary>
#
# Those without movement, such as standing or lying still. Their frames do not differ, so it finds
# nobody and answers "unknown".
#
# </details>
#
# ## What to remember
#
# - Differences find edges and ignore brightness, but they amplify noise.
# - Check a name against its formula: this LHOG is neither a Laplacian nor oriented.
# - PCA keeps what varies, LDA what parts the actions, and KDA does so along curves.
# - A projection that has seen the labels must be judged on people it has not seen.
# - What a descriptor looks at can matter more than how it is computed.
#
# **Practise:** [assignment 04](assignments/04_laplacian_hog.ipynb) ·
# **Next:** [05 · Complex wavelets](05_complex_wavelets.ipynb)
