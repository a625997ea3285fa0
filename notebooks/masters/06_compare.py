# %% [markdown]
# # 06 · Comparing methods fairly
#
# The papers report scores from 71% to 99%. Does that rank their methods? It cannot: they used
# different videos, split them in different ways, and did not all mean the same by "accuracy". Here
# you put them to one test, beside a newer method that needs no silhouette.
#
# - **You will learn** three ways in which a score misleads, how optical flow and Fisher vectors
#   describe an action, and how to tell whether one method really beats another.
# - **You need** [lesson 00](00_video_and_silhouettes.ipynb), [lesson 01](01_trajectories.ipynb),
#   and at least one of lessons 02 to 05.
# - **Time:** about 75 minutes.

# %% tags=["parameters"]
DATASET = "studio"  # or "weizmann", "ut-interaction", or the path of a folder of videos

# %%
import harkit
from harkit.widgets.explorers.choosing import example

clips = harkit.load(DATASET).sample(50)  # few enough to keep the lesson quick
clip = example(clips, "jack", "handwaving", "kick")
harkit.show(clip, **harkit.method("flow").panels(clip), autoplay=True)

# %% [markdown]
# That is how the newcomer sees a clip: each colour is a direction of motion, and white is
# stillness. Before we can say whether it is any good, we need a test that we can trust.
#
# ## 1. One method, three scores
#
# A **protocol** says what is kept out of training in order to be tested. To see how much it
# matters, take a *memoriser*, which understands nothing. It shrinks the picture round the person to
# a thumbnail, and gives it the label of the most similar thumbnail that it has stored.

# %%
from harkit.methods import person


def thumbnails(clip):
    return person.crops(clip, clip.grey, (12, 12))[::2].reshape(-1, 144)


memoriser = harkit.Method(thumbnails, "knn", k=1)

# %% [markdown]
# We test it on shuffled frames, on a clip left out, and on an actor left out, counting single
# frames each time. Guess the order before you look.

# %%
results = {
    "frames shuffled": harkit.evaluate(memoriser, clips, "frame"),
    "a clip left out": harkit.evaluate(memoriser, clips, "clip").by_row(),
    "an actor left out": harkit.evaluate(memoriser, clips, "actor").by_row(),
}
print(clips)
for name, result in results.items():
    print(f"{name:>18}: {result.accuracy:4.0%}  ({result.correct}/{result.total} frames)")

# %% [markdown]
# Nothing about the method changed between the lines. Each protocol asks another question:
#
# | Protocol | Training holds | So the score answers |
# |---|---|---|
# | `frame` | the tested frame's neighbours in time | Can it recall a picture? |
# | `clip` | the tested actor, in the same clothes | Will it work on people it knows? |
# | `actor` | other people only | Will it work on you? |
#
# Information about the test that reaches training is a **leak**, and shuffled frames are the worst.
# Leaving a clip out leaks the actor, which can cut either way. It helps a method that picks up a
# person's style. It can ruin the memoriser, whose nearest thumbnail is often the same person doing
# something else. Neither tells you how a stranger will fare. Even scaling the features before the
# split is a leak, so harkit fits every stage anew for each split, or **fold**.
#
# ## 2. One guesser, two accuracies
#
# The wavelet paper of lesson 05 asks of each of $C$ actions "is it this one or not?" and averages
# the $C$ accuracies. A wrong label spoils only two of those answers, so an accuracy $a$ becomes
#
# $$a_\text{one against rest} = 1 - \frac{2\,(1 - a)}{C}$$
#
# Let a die label 6,000 clips of six actions.

# %%
import numpy as np
import pandas as pd

from harkit.evaluation.metrics import interval, one_against_rest_accuracy

random = np.random.default_rng(0)
truth, guess = random.integers(6, size=(2, 6000))
print(f"usual accuracy:   {(truth == guess).mean():.1%}")
print(f"one against rest: {one_against_rest_accuracy(pd.crosstab(truth, guess)):.1%}")

# %% [markdown]
# By this measure the die scores more than the 71% that the trajectory paper reports, by the usual
# one, for its method. Before you admire a score, ask what guessing would get.
#
# ## 3. One clip in 90 is not a difference
#
# Suppose that a method is right on 95% of all the clips that could ever be filmed. A data set is
# just one draw of 90 of them. Here are a thousand draws.

# %%
from harkit.plots.style import subplots

scores = random.binomial(90, 0.95, size=1000)
figure, axes = subplots(size=(9, 2.6))
axes.bar(*np.unique(scores, return_counts=True))
axes.locator_params(integer=True)
axes.set(title="One method, a thousand data sets", xlabel="Clips right, of 90", ylabel="Data sets")
figure

# %% [markdown]
# Reasoning backwards, from one score to the accuracies that could well have produced it, gives a
# **95% interval**. harkit prints one, by Wilson's formula, beside every score.

# %%
for correct, total in [(88, 90), (89, 90), (90, 90), (890, 900)]:
    low, high = interval(correct, total)
    print(f"{correct}/{total}: {low:.1%} to {high:.1%}")

# %% [markdown]
# Two methods tested on the *same* clips allow a sharper question than whether intervals overlap.
# A clip that both get right, or both get wrong, says nothing about which is better. That leaves
# $b$ clips that only the first gets right and $c$ that only the second does. Were the methods
# equally good, each would fall to either like a tossed coin, and a split at least this uneven
# would have the probability
#
# $$p = \min\left(1,\; \frac{2}{2^{\,b+c}} \sum_{k=0}^{\min(b,\,c)} \binom{b+c}{k}\right)$$
#
# This is McNemar's exact **paired test**. By custom, $p < 0.05$ counts as a difference.

# %%
from harkit.evaluation.compare import PairedTest

for b, c in [(1, 0), (5, 0), (6, 0), (10, 4)]:
    print(PairedTest(b, c))

# %% [markdown]
# Even five to none is not enough. And both the interval and the test are too sure of themselves,
# for they treat clips as independent, while one actor's clips tend to fail together.
#
# ## 4. What came next: optical flow
#
# Lessons 01 to 03 stand on a silhouette, and a cluttered room or a hand-held camera takes that
# away. **Optical flow** needs none. It is the step $(u, v)$ that each pixel takes to the next
# frame, found by assuming that a small patch keeps its grey levels as it moves:
#
# $$I_{t+1}(x + u,\; y + v) \approx I_t(x, y)$$
#
# As a toy, slide a patterned square 3 pixels right and 1 down, over a scene of the same pattern.
# In either frame alone you can hardly find it.

# %%
import cv2

from harkit.plots.style import pictures
from harkit.vision import flow

pattern = cv2.resize(random.integers(256, size=(16, 16), dtype=np.uint8), (64, 64))
pair = np.array([pattern, pattern])
pair[1, 17:49, 19:51] = pattern[16:48, 16:48]
steps = flow.dense_flow(pair)
print("the step at the centre:", steps[0, 32, 32].round(1))
pictures({"before": pair[0], "after": pair[1], "flow": flow.in_colour(steps)[0]})

# %% [markdown]
# The method `flow` is a small version of Wang and colleagues' *dense trajectories* (2011):
#
# 1. Undo the camera's motion, find what still changes, and zoom in until that is 48 pixels tall. In
#    this **close-up**, speeds are in units of the mover's size.
# 2. Scatter points on what changes, and let the flow carry each for 15 frames.
# 3. Along each point's path, its **trajectory**, take histograms of directions: of the flow, of the
#    picture's gradients (lesson 04), and of the flow's own gradients. These last, the **motion
#    boundaries**, show where a limb moves against its surroundings.
# 4. Describe a trajectory that heads left as its mirror image, so that facing does not matter.

# %%
from harkit.widgets.source import source

source(flow.follow)

# %%
from harkit.widgets.explorers.flow import trajectories

trajectories(clips, clip=clip)

# %% [markdown]
# **Try it**
#
# 1. Choose a walk, and then a wave. What does the box hold in each?
# 2. Choose the degradation *shake*. Which panels shake with the video?
# 3. Choose *noise*, and untick *Keep flow only near change*. Can you trust the flow on a plain
#    wall?
#
# <details><summary>What you should see</summary>
#
# It holds whatever moves: a whole walker, but only the arms of someone waving. The flow hardly
# changes under shake, because the camera's share is subtracted. On a plain wall every step fits
# about equally well, so the flow there is noise, or has spread from the person nearby.
#
# </details>
#
# ## 5. From a bag of trajectories to one row
#
# A trajectory's histograms are its descriptor. A clip gives a **bag** of them, in no order, but a
# classifier wants a row of fixed length. So we fit a mixture of Gaussians to the descriptors of the
# training clips, as a vocabulary of typical motions. A **Fisher vector** says how a new bag of $N$
# descriptors $\mathbf x_n$ would pull on it. For Gaussian $i$, with mean $\mu_i$, standard
# deviation $\sigma_i$, weight $w_i$ and a share $\gamma_{ni}$ in each descriptor, the pull on the
# mean is
#
# $$\frac{1}{N\sqrt{w_i}} \sum_n \gamma_{ni}\, \frac{\mathbf x_n - \mu_i}{\sigma_i}$$
#
# and there is a like term for $\sigma_i$. In two dimensions we can draw it.

# %%
from sklearn.mixture import GaussianMixture

from harkit.models.fisher import fisher_vectors

centres = np.array([[0, 0], [7, 1], [14, -1]])
training = random.normal(centres, size=(150, 3, 2)).reshape(-1, 2)
moved = centres + np.array([[0, 0], [0, 1.5], [-1.5, 0]])
bag = random.normal(moved, size=(20, 3, 2)).reshape(-1, 2)
mixture = GaussianMixture(3, covariance_type="diag", random_state=0).fit(training)
on_means, on_deviations = fisher_vectors(bag[None], mixture).reshape(2, 3, 2)

# %%
figure, axes = subplots(size=(9, 3.6))
axes.scatter(*training.T, s=8, color="grey", alpha=0.5, label="training descriptors")
axes.scatter(*bag.T, s=14, label="one clip's bag")
axes.quiver(*mixture.means_.T, *on_means.T, angles="xy", scale_units="xy", scale=0.4)
axes.set(title="The pull on each mean", xlabel="Feature 1", ylabel="Feature 2", aspect="equal")
figure.legend(loc="outside lower center", ncols=2)
figure

# %% [markdown]
# Counting the points near each Gaussian would find nothing special about this bag: a third each.
# The arrows say *how* it differs. This step, from a bag to a row, is the **encoder** of `flow`. It
# makes a vector every half second, pooled with its neighbours in time, and a linear support vector
# machine (SVM) labels it. Train it, and click a count to see its clips.

# %%
from harkit.widgets.trainer import Trainer

Trainer(clips, "flow")

# %% [markdown]
# ## 6. The same test for all
#
# `harkit.compare` runs methods, yours too, on the same folds of the same clips. The memoriser goes
# by its function's name, `thumbnails`, and `mhi` is the motion history image of lesson 04. From
# here on we count whole clips.

# %%
comparison = harkit.compare([memoriser, "trajectory", "mhi", "flow"], clips)
print(comparison.paired("flow", "thumbnails"))
print(comparison.paired("flow", "trajectory"))
harkit.show(comparison)

# %% [markdown]
# **Try it**
#
# 1. Under *Per action*, *recall* is the share of an action's clips that were labelled rightly.
#    Which actions trouble the weaker methods most?
# 2. Under *Disagreements*, find two methods with different scores that the paired test cannot tell
#    apart. Watch the clips. Could you label them?
# 3. Under *Speed*, TT1S is the time to test one second of video. Who could follow a camera?
#
# <details><summary>What you should see</summary>
#
# Mistakes gather among look-alikes, such as skipping, jumping and running. Good methods differ on
# too few clips for a verdict. Any method left of the dashed line keeps up, so among those the
# choice must rest on something else.
#
# </details>
#
# `comparison.save("mine.json")` keeps it for `harkit.Comparison.load`, and a name that ends in
# `.csv` gives a spreadsheet every prediction.
#
# ## 7. Who breaks first?
#
# When clean clips cannot part two methods, worse ones may. A **stress test** trains as before and
# degrades only the test clips. Here is a very small one.

# %%
from harkit.plots import comparison as plots

few = clips.select(label=clips.labels[-4:]).sample(12)
duel = harkit.compare(["trajectory", "flow"], few)
plots.stress(duel.stress("shake"), duel.title)

# %% [markdown]
# So few clips give a hint and no more. For a real answer, tick some methods below, press
# **Compare**, open *Stress*, and press **Measure**. That can take a minute or two.

# %%
from harkit.widgets.comparison import Comparer

Comparer(clips, ["moments", "chi", "flow"])

# %% [markdown]
# **Try it**
#
# 1. Predict, from what each method measures, which will suffer most from shake. Then measure.
# 2. Which degradation harms hardly any of them? Find the step in each method that sees to it.
# 3. Which harms them all, though you can still name every action at a glance?
#
# <details><summary>What you should see</summary>
#
# Shake smears the background that a silhouette is cut from. Mirroring does little to the `improved`
# presets, which were designed to be blind to it. Nobody designed for the fence of *occlusion*: it
# cuts silhouettes into pieces, and its still edges stop the trajectories. A method withstands what
# its makers thought of, or what its training clips showed.
#
# </details>
#
# ## 8. All the methods on real video
#
# These scores were stored by `harkit reproduce`, so they do not depend on `DATASET`. Weizmann has
# one person before a plain wall, CASIA has small figures seen from above, and UT-Interaction has
# pairs. The last column needs the whole of KTH, of which we had only a part.

# %%
from harkit.evaluation import stored
from harkit.methods.registry import METHODS
from harkit.plots.tables import by_data

stored.overview(list(METHODS)).rename_axis([None, None])

# %% [markdown]
# One more leak remains, and no code can stop it: the experimenter. Every `improved` preset was
# chosen while watching Weizmann and the studio, so those are **development scores**, and they
# flatter. For `flow`, UT-Interaction is one too. Its first design scored 55/60 there. We studied
# the mistakes and tried three larger settings of its encoder on the same clips, so 55 is the fairer
# forecast. CASIA, and the KTH test below, were scored once for each design and guided no choice.
# The first design got 52/56 on CASIA and 54/56 on KTH.

# %%
from harkit.evaluation.compare import stored_table

weizmann = stored_table("weizmann")
plots.accuracy_against_time(weizmann, "Weizmann, by actor: development scores")

# %% [markdown]
# How many of those gaps are real? The stored results list each method's mistakes, which is all
# that the paired test needs.

# %%
best = weizmann.correct.idxmax()
its_mistakes = weizmann.wrong[best]
for name, mistakes in weizmann.wrong.drop(best).items():
    print(PairedTest(len(mistakes - its_mistakes), len(its_mistakes - mistakes), best, name))

# %% [markdown]
# Weizmann is too easy and too small to rank good methods. A harder question is whether a method
# trained there knows a walk, a run and a wave in KTH: other people, another camera, another field.
# That is also the question you will ask of your own videos.

# %%
by_data(stored.transfer(METHODS).reset_index(names="Method").rename(columns={"data": "Data"}))

# %% [markdown]
# ## Quiz
#
# **1.** A paper cuts its videos into frames, trains on a random 75% and reports 99.5% on the rest.
# What has it shown?
#
# <details><summary>Answer</summary>
#
# Very little. Almost every tested frame has a near copy in training. The memoriser of section 1
# does well on that test too.
#
# </details>
#
# **2.** A paper with ten actions reports a one-against-rest accuracy of 90%. What share of its
# clips is labelled rightly?
#
# <details><summary>Answer</summary>
#
# Half: $1 - 2(1 - a)/10 = 0.9$ gives $a = 0.5$.
#
# </details>
#
# **3.** One method gets 90 of 90 and another 86. Is the first better?
#
# <details><summary>Answer</summary>
#
# It may be, but this does not show it: $b = 4$ and $c = 0$ give $p = 0.125$.
#
# </details>
#
# **4.** You try forty settings, leaving one actor out each time, and report the best. What leaked?
#
# <details><summary>Answer</summary>
#
# The test clips chose the setting, so part of its score is luck that will not come again. Keep some
# actors, or another data set, unseen until you have finished choosing.
#
# </details>
#
# ## What to remember
#
# - A score means nothing without its data, protocol and counts. Leave whole people out.
# - Ask what guessing would score by the same measure.
# - Compare on the same folds, with a paired test. It takes at least six clips to make a difference.
# - Flow and Fisher vectors describe motion without a silhouette.
# - Clips that helped to choose a method cannot also test it.
#
# **Practise:** [assignment 06](assignments/06_compare.ipynb) ·
# **Next:** [07 · Your own videos](07_your_own_videos.ipynb)
