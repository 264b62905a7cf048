import pytest

import holdwater as hw
from holdwater._match.values import agree
from holdwater._text.response import Analysis


def values(text, language):
    response = Analysis(text, settings=hw.Settings(language=language))
    return [value for sentence in response.sentences for value in sentence.values]


def table(language, rows):
    return [(language, *row.split(" = ")) for row in rows.strip().split("\n")]


def backs(language, claim, source):
    claims = values(claim, language)
    assert claims
    return all(any(agree(value, other) for other in values(source, language)) for value in claims)


SAME = table(
    "en",
    """
1.2 million = 1,234,000
$1.2M = 1,200,000 dollars
two hundred and five = 205
half a million = 500k
a dozen = 12
1 200 000 = 1,200,000
one year = 12 months
an hour and a half = 90 minutes
2 hours 15 minutes = 135 min
half an hour = 30 minutes
5 km = 3.1 miles
350°F = 177 °C
42 cents = $0.42
two-thirds = 66.667%
1½ cups = 1.5 cups
about 50,000 = 49,870
over 200 = 214
$120 a year = $10 per month
3-5 days = between three and five days
5 to 10 million = from 5,000,000 to 10,000,000
Nov 3, 2024 = 2024-11-03
the 3rd of November = 3 Nov 2024
November 2024 = 2024-11-03T08:00:00Z
Sunday = 2024-11-03
Wednesday = Mon-Fri
5:30 p.m. = 17:30
noon = 12 pm
9 to 11 am = 09:00-11:00
twice a day = every 12 hours
daily = every 24 hours
Q3 = the third quarter
""",
) + table(
    "vi",
    """
1,2 triệu = 1.200.000
2tr5 = 2.500.000
1 tỷ 200 triệu = 1,2 tỉ
hai triệu rưỡi = 2.500.000
một trăm linh năm = 105
hai mươi lăm = 25
ba mươi năm = 30 năm
50k = 50.000 đồng
1.200,5 = 1,200.5
1,534 người = 1.534 người
một tiếng rưỡi = 90 phút
1m75 = 175 cm
8h30 = 8 giờ rưỡi sáng
7 giờ tối = 19:00
5/7/2024 = ngày 5 tháng 7 năm 2024
tháng Tư = 30/4/1975
thứ 7 = thứ Bảy
2 lần/ngày = mỗi 12 giờ
4 giờ một lần = cứ 4 tiếng
""",
)
DIFFERENT = table(
    "en",
    """
1.3 million = 1,234,000
$1,500 = $1.50
$20 = €20
5 km = 5 miles
5 GB = 5 MB
12 floors = 12 months
2 hours = 100 minutes
-5°C = 5°C
about 47 = 50
about 70 = 50
at least 8 hours = at least 9 hours
over 200 = 2,000
$10 a year = $10 a month
twice a week = twice a day
November 3, 2024 = November 2024
November 3, 2023 = November 3, 2024
Saturday = Mon-Fri
9 pm = 09:00
2019 = 2020
""",
) + table(
    "vi",
    """
65% = 6,5%
40 tỷ đồng = 40 triệu đồng
80.000 đồng = 80 đồng
1.200 kg = 1,2 kg
7/5/2024 = 5/7/2024
8 giờ = 20 giờ
7 giờ sáng = 7 giờ tối
ba mươi năm = 35 năm
""",
)


@pytest.mark.parametrize(("language", "claim", "source"), SAME)
def test_the_same_value_in_another_spelling_agrees(language, claim, source):
    assert backs(language, claim, source)


@pytest.mark.parametrize(("language", "claim", "source"), DIFFERENT)
def test_another_value_does_not(language, claim, source):
    assert not backs(language, claim, source)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "You may march on, as the sun is out."),
        ("en", "Ask a third party."),
        ("en", "Install v2.3.1 for GPT-4 or call 555-123-4567."),
        ("en", "One of them is a second-hand copy."),
        ("vi", "Một chiếc đồng hồ của năm ngoái."),
        ("vi", "Cơm đã chín, tư vấn viên sẽ gọi."),
    ],
)
def test_words_that_only_look_like_values_are_left_alone(language, text):
    assert [value for value in values(text, language) if not value.weak] == []


def test_a_unit_is_not_taken_from_the_next_word():
    assert [value.kind for value in values("There are 5 in stock at a $3 discount.", "en")] == [
        "number",
        "money USD",
    ]
